import type { Reason } from '../../../model/reason.ts';
import type { Role } from '../../../model/roles.ts';
import type { Facts } from '../facts.ts';

export function whose(role: Role | null): string {
  return role === 'qa' ? "QA's" : `the ${role ?? 'loop'}'s`;
}

/** What has been said and still waits for an agent's answer. */
export function conversationReasons({ conversation }: Facts): Reason[] {
  const { operatorText, threads, findings, hasIssueChanged } = conversation;
  const reasons: Reason[] = [];
  for (const { post, owner } of operatorText) {
    const message = `the operator's ${post.place === 'review' ? 'review' : 'comment'} ${post.id} has no answer`;
    reasons.push({ code: 'operator-text-open', message, owner });
  }
  if (hasIssueChanged) {
    const message = 'the issue was edited after the work began';
    reasons.push({ code: 'issue-edited', message, owner: 'executor' });
  }
  for (const { id, path } of threads.filter((thread) => thread.unanswered.length > 0)) {
    const message = `thread ${id} on ${path} has no answer`;
    reasons.push({ code: 'thread-unanswered', message, owner: 'executor' });
  }
  for (const { role, id } of findings) {
    const message = `${whose(role)} findings in comment ${id} have no answer`;
    reasons.push({ code: 'findings-open', message, owner: 'executor' });
  }
  return reasons;
}
