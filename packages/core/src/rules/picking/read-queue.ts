import type { Forge } from '../../ports/forge.ts';
import { planQueue } from './plan-queue.ts';
import type { Queue, QueueFacts, QueueRules, QueueScope } from './queue.ts';

export type QueueForge = Pick<
  Forge,
  | 'repository'
  | 'viewer'
  | 'openIssues'
  | 'openPulls'
  | 'recentlyClosedPulls'
  | 'openMilestones'
  | 'stateOf'
  | 'openBlockers'
>;

type QueueLists = Omit<QueueFacts, 'viewer' | 'states' | 'blockers'>;

export async function readQueueLists(forge: QueueForge, scope: QueueScope): Promise<QueueLists> {
  const [repository, issues, openPulls, closedPulls, milestones] = await Promise.all([
    forge.repository(),
    forge.openIssues(),
    forge.openPulls(),
    forge.recentlyClosedPulls(),
    scope.milestone === undefined ? [] : forge.openMilestones(),
  ]);
  return { repo: repository.name, issues, openPulls, closedPulls, milestones };
}

/**
 * Reads the lists, unless they are given, then only what `planQueue` still lacks: a dependency that is not open,
 * or the links of an issue that nothing else holds. With `limit`, nothing is read for the issues after the last
 * one needed.
 */
export async function readQueue(
  forge: QueueForge,
  rules: QueueRules,
  scope: QueueScope = {},
  given?: QueueLists,
): Promise<Queue> {
  const lists = given ?? (await readQueueLists(forge, scope));
  const { issues } = lists;
  const viewer = issues.some(({ assignees }) => assignees?.length) ? await forge.viewer() : null;
  const states = new Map<number, 'open' | 'closed' | null>();
  const blockers = new Map<number, number[]>();
  const facts = { ...lists, viewer, states, blockers };

  // Each round reads twice as many issues as the last, so a long queue takes few plans.
  for (let batch = scope.limit ?? issues.length; ; batch *= 2) {
    const queue = planQueue(facts, rules, scope);
    const unread = queue.held.flatMap(({ issue, reason }) =>
      reason.code === 'unread' ? [{ number: issue.number, ...reason }] : [],
    );
    if (unread.length === 0) return queue;
    for (const issue of unread.slice(0, batch)) {
      if (issue.needsBlockers) blockers.set(issue.number, await forge.openBlockers(issue.number));
      for (const number of issue.states) {
        if (!states.has(number)) states.set(number, await forge.stateOf(number));
      }
    }
  }
}
