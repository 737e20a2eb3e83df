import { type Explanation, explain } from '../../rules/readiness/explanation.ts';
import type { SavedSnapshot } from '../../rules/readiness/saved-snapshot.ts';
import { leadOf } from '../../work/bot/lead.ts';
import { BLANK_JOURNAL } from '../../work/journal.ts';
import { jobFrom } from '../../work/read-job.ts';
import { itemOf, type Onlooker, onlookersRun } from './read-status.ts';

/**
 * What `explain` says of a pull request, from the job that `run` and `status` would see in this snapshot.
 * Its turn is the protocol's. Where a limit, a lease or a missing executor puts somebody else first, a note says so.
 */
export function explainPull(
  saved: SavedSnapshot,
  judges: Pick<Onlooker, 'assess' | 'reviewBot'>,
): Explanation {
  const { snapshot, reading, now } = saved;
  if (!('config' in reading)) return explain(saved, judges.assess(snapshot, reading, {}));
  const { repo, pull, linkedIssue: issue } = snapshot;
  const run = onlookersRun({ ...judges, repo, defaultBranch: pull.base, config: () => reading.config });
  const ref = { number: issue?.issue.number ?? pull.number, pull: pull.number };
  const job = jobFrom({ issue, snapshot, pulls: [pull] }, run, ref, BLANK_JOURNAL, now);
  const explanation = explain(
    saved,
    leadOf(job)?.readiness ?? job.open ?? judges.assess(snapshot, reading, {}),
  );
  const item = job.open && itemOf(job);
  if (!item || item.turn === explanation.turn) return explanation;
  return { ...explanation, notes: [...explanation.notes, `the ${item.turn} comes first: ${item.message}`] };
}
