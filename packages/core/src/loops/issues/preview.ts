import { readJournal } from '../../engine/engine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { Queue } from '../../rules/picking/queue.ts';
import { readQueue } from '../../rules/picking/read-queue.ts';
import { type IssueAgendaOptions, isInScope, isNamed } from './agenda.ts';
import { createIssueLoop } from './issue-loop.ts';
import { findNeed, type Need } from './need.ts';
import { readOverview } from './overview.ts';
import { readSituation, type Situation } from './situation.ts';

export interface Preview {
  underWay: { situation: Situation; need: Need }[];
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
  const desk = { ...options, config: () => config };
  const [entries, queue] = await Promise.all([
    readOverview(forge, desk.repo, config),
    readQueue(forge, config, scope),
  ]);
  const underWay = entries
    .filter((entry) => isInScope(entry, scope))
    .map(async (entry) => {
      const subject = { number: entry.number, pull: entry.pull, isGiven: isNamed(entry, scope.only) };
      const loop = createIssueLoop(desk, subject);
      const journal = (await readJournal(loop, store)) ?? loop.blank;
      const situation = await readSituation(forge, desk, subject, journal);
      return { situation, need: findNeed(situation, journal) };
    });
  const room = Math.max(config.maxOpenPrs - entries.filter((entry) => entry.isWaitingPull).length, 0);
  return { underWay: await Promise.all(underWay), queue, room };
}
