import { DEFAULT_BOT } from '../../model/products.ts';
import type { CheckoutEdits, CommitFacts, WorkingCopy } from '../../ports/checkout-edits.ts';
import { namedBy } from '../../rules/findings/fix-plan.ts';
import type { BranchJournal, BranchRound, Run } from './journal.ts';

const OWN_MESSAGE = `address ${DEFAULT_BOT.name} review feedback`;

export function messageOf(round: BranchRound | null): string {
  return round?.message ?? OWN_MESSAGE;
}

export function subjectOf(round: BranchRound | null): string {
  return messageOf(round).split('\n', 1).join().trim();
}

/** The branch that a loop works on, and the clone that has it checked out. */
export interface BranchPlace {
  root: string;
  branch: string;
}

export interface BranchState extends WorkingCopy {
  place: BranchPlace;
  /** HEAD, when it is the loop's own commit and the ledger does not have it yet. */
  ownCommit: CommitFacts | null;
  /** The changes that the agent reported, until it is decided what becomes of them. */
  reportedDiff: string;
}

export async function readBranchState(
  edits: CheckoutEdits,
  place: BranchPlace,
  { run }: BranchJournal,
): Promise<BranchState> {
  const copy = await edits.state();
  const state: BranchState = { ...copy, place, ownCommit: null, reportedDiff: '' };
  if (!run?.round?.isReported || state.branch !== place.branch) return state;
  if (state.head !== run.head) {
    const facts = await edits.commitFacts(state.head);
    return { ...state, ownCommit: isOwnCommit(run, state.head, facts) ? facts : null };
  }
  const files = changedAmong(run.round.files, state);
  if (run.round.plan || files.length === 0 || state.setup !== run.setup) return state;
  return { ...state, reportedDiff: await edits.pendingDiff(files) };
}

/** A kill can come between the commit and its record, so the commit is also known by its place and message. */
function isOwnCommit({ round, head }: Run, commit: string, { parents, message }: CommitFacts): boolean {
  if (!round?.plan || parents.join() !== head) return false;
  return round.commit === commit || message.includes(subjectOf(round));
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
