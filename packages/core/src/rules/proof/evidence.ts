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

export interface SeenRun {
  outcome: RunOutcome | 'flaky' | 'no-such-tree';
  output: string;
}

/** What the runs in one tree came to. Undefined while another run is due. */
export function seenIn(
  runs: readonly CheckRun[] | undefined,
  wanted: (first: RunOutcome) => number,
): SeenRun | undefined {
  if (runs === undefined) return undefined;
  const [first] = runs;
  if (first === undefined) return { outcome: 'no-such-tree', output: '' };
  const other = runs.find(({ exitCode }) => (exitCode === 0) !== (first.exitCode === 0));
  if (other) return { outcome: 'flaky', output: (first.exitCode === 0 ? other : first).output };
  const outcome = outcomeOf(first);
  return runs.length < wanted(outcome) ? undefined : { outcome, output: first.output };
}

/** Repeating a slower check would double what a proof costs. */
const QUICK_MS = 1000;

interface Inquiry {
  evidence: ReadonlyMap<string, Evidence>;
  command: string;
  keeps: boolean;
  canRepeat: boolean;
}

/** A flaky check shows by being repeated: always when its answer speaks against it, and otherwise if it is quick. */
export function look({ evidence, command, keeps, canRepeat }: Inquiry, trial: Trial): SeenRun | RunNeeded {
  const runs = evidence.get(command) ?? {};
  const isQuick = canRepeat && (runs.head?.[0]?.durationMs ?? 0) < QUICK_MS;
  function wanted(first: RunOutcome): number {
    if (trial === 'worktree' || trial === 'after-gates') return 1;
    const isAgainst =
      trial === 'head' ? /^(failed|not-loaded|not-built)$/.test(first) : first === 'passed' && !keeps;
    return 1 + Number(isAgainst) + Number(isQuick && (first === 'passed' || first === 'failed'));
  }
  return seenIn(runs[trial], wanted) ?? { needs: trial, command };
}
