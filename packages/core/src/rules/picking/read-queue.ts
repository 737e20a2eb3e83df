import type { Forge } from '../../ports/forge.ts';
import { planQueue } from './plan-queue.ts';
import type { Queue, QueueRules, QueueScope } from './queue.ts';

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

/**
 * Reads the lists, then only what `planQueue` still lacks: a dependency that is not open, or the links of
 * an issue that nothing else holds. With `limit`, nothing is read for the issues after the last one needed.
 */
export async function readQueue(
  forge: QueueForge,
  rules: QueueRules,
  scope: QueueScope = {},
): Promise<Queue> {
  const [repository, issues, openPulls, closedPulls, milestones] = await Promise.all([
    forge.repository(),
    forge.openIssues(),
    forge.openPulls(),
    forge.recentlyClosedPulls(),
    scope.milestone === undefined ? [] : forge.openMilestones(),
  ]);
  const viewer = issues.some(({ assignees }) => assignees?.length) ? await forge.viewer() : null;
  const states = new Map<number, 'open' | 'closed' | null>();
  const blockers = new Map<number, number[]>();
  const facts = {
    repo: repository.name,
    viewer,
    issues,
    openPulls,
    closedPulls,
    milestones,
    states,
    blockers,
  };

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
