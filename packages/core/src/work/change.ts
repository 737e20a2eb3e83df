import { type Act, ask } from '../engine/loop.ts';
import type { Config } from '../rules/config/config.ts';
import { flagChanges } from '../rules/findings/flags.ts';
import { type Journal, withTurn } from './journal.ts';
import type { InWorktree } from './steps/step.ts';
import type { Turn } from './turn-state.ts';

/** Enough to make the point, and few enough for a marker. */
const MAX_FLAGS = 20;
const MAX_FLAG_LENGTH = 200;

export function changeOf(diff: string, config: Config): NonNullable<Turn['change']> {
  const all = flagChanges(diff, config).map(({ kind, path }) =>
    `${kind.replaceAll('-', ' ')}: ${path}`.slice(0, MAX_FLAG_LENGTH),
  );
  const flags =
    all.length > MAX_FLAGS ? [...all.slice(0, MAX_FLAGS), `and ${all.length - MAX_FLAGS} more`] : all;
  return { isEmpty: diff.trim() === '', flags };
}

/** Looks at what a commit changes against the turn's base. Null once that is known. */
export function inspectChange(
  { job, journal, turn, checkout }: InWorktree,
  commit: string,
): Act<Journal> | null {
  if (turn.change !== null) return null;
  const request = {
    workdir: checkout.workdir,
    from: `origin/${turn.base}`,
    to: commit,
    sinceMergeBase: true,
  };
  return ask([{ type: 'diff', request }], (diff) =>
    withTurn(journal, turn, { change: changeOf(diff, job.config) }),
  );
}
