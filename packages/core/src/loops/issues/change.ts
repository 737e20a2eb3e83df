import { type Act, ask } from '../../engine/loop.ts';
import { flagChanges } from '../../rules/findings/flags.ts';
import { type Job, type Journal, withJob } from './journal.ts';

/** Enough to make the point, and few enough for a marker. */
const MAX_FLAGS = 20;
const MAX_FLAG_LENGTH = 200;

/** Looks at what a commit changes against the job's base. */
export function inspectChange(journal: Journal, job: Job, workdir: string, commit: string): Act<Journal> {
  const request = { workdir, from: `origin/${job.base}`, to: commit, sinceMergeBase: true };
  return ask([{ type: 'diff', request }], (diff) => {
    const all = flagChanges(diff).map(({ kind, path }) =>
      `${kind.replaceAll('-', ' ')}: ${path}`.slice(0, MAX_FLAG_LENGTH),
    );
    const flags =
      all.length > MAX_FLAGS ? [...all.slice(0, MAX_FLAGS), `and ${all.length - MAX_FLAGS} more`] : all;
    return withJob(journal, job, { change: { isEmpty: diff.trim() === '', flags } });
  });
}
