// No list shows an approval, so the queue has to look into outsiders' issues that have comments.

import type { Issue } from '../model/snapshot.ts';
import type { Forge } from '../ports/forge.ts';
import type { Config } from '../rules/config/config.ts';
import type { Queue, QueueScope } from '../rules/picking/queue.ts';
import { readQueue, readQueueLists } from '../rules/picking/read-queue.ts';
import { findTypedApproval } from '../rules/proposals/typed.ts';
import { isIssueHeard } from '../rules/protocol/outsider.ts';
import { isTrusted } from '../rules/protocol/trust.ts';

/** An approval makes an issue the newest. Each look is two requests, so a long backlog is read over several calls. */
const MAX_WATCHED = 100;
const MAX_READS = 10;
/** Times are whole seconds and reads can lag, so a time this recent does not show that nothing came after it. */
const SETTLING_MS = 10_000;

type IssueApproval = 'approved' | 'typed' | 'no';

const findings = new WeakMap<Forge, Map<number, { stamp: string; finding: IssueApproval }>>();

export interface JobQueue extends Queue {
  /** Outsiders' issues with a typed approval that has yet to be recorded. */
  typed: number[];
  /** More outsiders' issues are to be looked into. */
  isPartial: boolean;
}

/** The queue, with the outsiders' issues that the operator has approved. */
export async function readJobQueue(forge: Forge, config: Config, scope: QueueScope = {}): Promise<JobQueue> {
  const known = findings.get(forge) ?? new Map<number, { stamp: string; finding: IssueApproval }>();
  findings.set(forge, known);
  const lists = await readQueueLists(forge, scope);
  const watched = lists.issues
    .filter(
      ({ author, commentCount, number }) =>
        commentCount !== 0 && !isTrusted(author, config) && scope.only?.includes(number) !== false,
    )
    .sort((left, right) => right.updatedAt - left.updatedAt)
    .slice(0, MAX_WATCHED);
  const stampOf = ({ updatedAt, commentCount, title, body }: Issue, count = commentCount): string =>
    JSON.stringify([updatedAt, count, title, body, config.trustedAuthors, config.allowAuthorAssociations]);
  const unread = watched.filter((issue) => {
    const last = known.get(issue.number);
    // A typed approval can be recorded within its own second, which no stamp need show.
    return last?.stamp !== stampOf(issue) || last.finding === 'typed';
  });
  for (const { number, commentCount } of unread.slice(0, MAX_READS)) {
    const issue = await forge.issue(number);
    if (issue === null) continue;
    const isTyped = findTypedApproval({ issue, snapshot: null, config }) !== null;
    const finding = isIssueHeard(issue, config) ? 'approved' : isTyped ? 'typed' : 'no';
    // Stamped by what was read, so that a stale answer is read again.
    const count = commentCount === undefined ? undefined : issue.comments.length;
    const isSettled = count !== undefined || forge.now() - issue.issue.updatedAt > SETTLING_MS;
    known.set(number, { stamp: isSettled ? stampOf(issue.issue, count) : '', finding });
  }
  const found = (wanted: IssueApproval): number[] =>
    watched.flatMap(({ number }) => (known.get(number)?.finding === wanted ? number : []));
  const queue = await readQueue(forge, config, { ...scope, approved: found('approved') }, lists);
  return {
    ...queue,
    typed: found('typed'),
    isPartial: unread.filter(({ number }) => !known.has(number)).length > 0 && unread.length > MAX_READS,
  };
}
