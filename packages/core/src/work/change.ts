import { type Act, ask } from '../engine/loop.ts';
import type { DiffRequest } from '../ports/workspace.ts';
import type { Config } from '../rules/config/config.ts';
import { describeKind, flagChanges } from '../rules/findings/flags.ts';
import { type Journal, withTurn } from './journal.ts';
import type { InWorktree } from './step.ts';
import type { Turn } from './turn-state.ts';

/** Enough to make the point, and few enough for a marker. */
const MAX_FLAGS = 20;
const MAX_FLAG_LENGTH = 200;

export function changeOf(
  diff: string,
  config: Config,
  moreFlags: string[] = [],
): NonNullable<Turn['change']> {
  const found = flagChanges(diff, config).map(({ kind, path }) => `${describeKind(kind)}: ${path}`);
  const all = [...found, ...moreFlags].map((flag) => flag.slice(0, MAX_FLAG_LENGTH));
  const flags =
    all.length > MAX_FLAGS ? [...all.slice(0, MAX_FLAGS), `and ${all.length - MAX_FLAGS} more`] : all;
  return { isEmpty: diff.trim() === '', flags };
}

/** The commit that a verdict is about. A contributor's is not the one in the worktree. */
export function judgedHead({ turn, checkout }: Pick<InWorktree, 'turn' | 'checkout'>): string {
  return turn.head ?? checkout.start;
}

/** What a commit changes against the turn's base. */
export function diffOfChange(
  { turn, checkout }: Pick<InWorktree, 'turn' | 'checkout'>,
  commit: string,
): { type: 'diff'; request: DiffRequest } {
  const request = {
    workdir: checkout.workdir,
    from: `origin/${turn.base}`,
    to: commit,
    sinceMergeBase: true,
  };
  return { type: 'diff', request };
}

/** Looks at that change. Null once it is known. */
export function inspectChange(at: InWorktree, commit: string): Act<Journal> | null {
  const { job, journal, turn } = at;
  if (turn.change !== null) return null;
  return ask([diffOfChange(at, commit)], (diff) =>
    withTurn(journal, turn, { change: changeOf(diff, job.config) }),
  );
}
