import { type CheckRun, outcomeOf, type RunOutcome } from './outcome.ts';

/** Where a check can be run, in the order in which a verdict may ask for it. */
export const TRIALS = [
  'head',
  /** The executor's worktree, as it left it. */
  'worktree',
  /** The head, straight after the gates. */
  'after-gates',
  /** The merge base with the change's tests. */
  'base',
  'base-with-own-tests',
  /** As `base`, with the change's manifests and lockfiles. */
  'base-with-dependencies',
  /** The head, with each added function returning its zero value. */
  'zeroed',
  /** As `zeroed`, and each edited function has its old body. */
  'reverted',
] as const;

export type Trial = (typeof TRIALS)[number];

/** The runs of one command so far. An empty list says that this change has no such tree. */
export type Evidence = Partial<Record<Trial, CheckRun[]>>;

/** A verdict cannot be given before this command has run there once more. */
export interface RunNeeded {
  needs: Trial;
  command: string;
}

export interface Seen {
  outcome: RunOutcome | 'flaky' | 'no-such-tree';
  output: string;
}

/** What the runs in one tree came to. Undefined while another run is due. */
export function seenIn(
  runs: readonly CheckRun[] | undefined,
  wanted: (first: RunOutcome) => number,
): Seen | undefined {
  if (runs === undefined) return undefined;
  const [first] = runs;
  if (first === undefined) return { outcome: 'no-such-tree', output: '' };
  const other = runs.find(({ exitCode }) => (exitCode === 0) !== (first.exitCode === 0));
  if (other) return { outcome: 'flaky', output: (first.exitCode === 0 ? other : first).output };
  const outcome = outcomeOf(first);
  return runs.length < wanted(outcome) ? undefined : { outcome, output: first.output };
}
