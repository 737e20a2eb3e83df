import { readJournal } from '../../engine/state.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { Queue } from '../../rules/picking/queue.ts';
import { readJobQueue } from '../../work/approved-issues.ts';
import type { Job } from '../../work/job.ts';
import { findNeed, type Need } from '../../work/need.ts';
import { readJob } from '../../work/read-job.ts';
import { type IssueAgendaOptions, isInScope, isNamed } from './agenda.ts';
import { createIssueLoop } from './issue-loop.ts';
import { readOverview } from './overview.ts';

export interface Preview {
  underWay: { job: Job; need: Need }[];
  queue: Queue;
  /** How many more pull requests `max-open-prs` allows. */
  room: number;
}

/** What a run would do next, by the same decisions, without a single write. */
export async function previewIssues(
  { forge, store }: Pick<ForgePorts, 'forge' | 'store'>,
  options: Omit<IssueAgendaOptions, 'intervalMs' | 'isOneShot'>,
): Promise<Preview> {
  const { config, scope } = options;
  const run = { ...options, config: () => config };
  const [entries, queue] = await Promise.all([
    readOverview(forge, run.repo, config, scope.only),
    readJobQueue(forge, config, scope),
  ]);
  const underWay = entries
    .filter((entry) => isInScope(entry, scope))
    .map(async (entry) => {
      const ref = { number: entry.number, pull: entry.pull, isGiven: isNamed(entry, scope.only) };
      const loop = createIssueLoop(run, ref);
      const journal = (await readJournal(loop, store)) ?? loop.blank;
      const job = await readJob(forge, run, ref, journal);
      return { job, need: findNeed(job, journal) };
    });
  const room = Math.max(config.maxOpenPrs - entries.filter((entry) => entry.isWaitingPull).length, 0);
  return { underWay: await Promise.all(underWay), queue, room };
}
