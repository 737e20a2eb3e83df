import type { CheckoutEdits, CommitFacts, WorkingCopy } from '../../ports/checkout-edits.ts';
import { namedBy } from '../../rules/findings/fix-plan.ts';
import type { Journal, Run } from './journal.ts';

export const COMMIT_MESSAGE = 'address greptile review feedback';

/** The branch that a loop works on, and the clone that has it checked out. */
export interface Place {
  root: string;
  branch: string;
}

export interface Situation extends WorkingCopy {
  place: Place;
  /** HEAD, when it is the loop's own commit and the ledger does not have it yet. */
  ownCommit: CommitFacts | null;
  /** The changes that the agent reported, until it is decided what becomes of them. */
  reportedDiff: string;
}

export async function readSituation(
  edits: CheckoutEdits,
  place: Place,
  { run }: Journal,
): Promise<Situation> {
  const state = await edits.state();
  const situation: Situation = { ...state, place, ownCommit: null, reportedDiff: '' };
  if (!run?.round?.isReported || state.branch !== place.branch) return situation;
  if (state.head !== run.head) {
    const facts = await edits.commitFacts(state.head);
    return { ...situation, ownCommit: isOwnCommit(run, state.head, facts) ? facts : null };
  }
  const files = changedAmong(run.round.files, state);
  if (run.round.plan || files.length === 0 || state.setup !== run.setup) return situation;
  return { ...situation, reportedDiff: await edits.pendingDiff(files) };
}

/** A kill can come between the commit and its record, so the commit is also known by its place and message. */
function isOwnCommit({ round, head }: Run, commit: string, { parents, message }: CommitFacts): boolean {
  if (!round?.plan || parents.join() !== head) return false;
  return round.commit === commit || message.includes(COMMIT_MESSAGE);
}

export function changedAmong(paths: readonly string[], { changes }: WorkingCopy): string[] {
  return namedBy(
    paths,
    changes.map(({ path }) => path),
  );
}

/** The files that are changed in another way than `known` says. */
export function changedSince(known: WorkingCopy['changes'], { changes }: WorkingCopy): string[] {
  const stamps = new Map(known.map(({ path, stamp }) => [path, stamp]));
  return changes.filter(({ path, stamp }) => stamps.get(path) !== stamp).map(({ path }) => path);
}
