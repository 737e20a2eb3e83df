import { shortSha } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import { type Conversation, isKeyOfIssue, isKeyOfSameIssue, verdictsOf } from '../protocol/conversation.ts';
import type { Post } from '../protocol/post.ts';
import { gateQuote } from '../protocol/unmarked.ts';

export type Approval = { kind: 'approved'; post: Post } | { kind: 'missing'; why: string };

/** A role approves while its newest word about the head is an approval that counts. */
export function findApproval(
  role: 'reviewer' | 'qa',
  snapshot: PullSnapshot,
  conversation: Conversation,
): Approval {
  let why: string | undefined;
  for (const post of verdictsOf(conversation.timeline, role).toReversed()) {
    if (post.kind !== 'approve') return { kind: 'missing', why: why ?? describeNonApproval(post) };
    const elsewhere = whyNotForHead(post, snapshot);
    const flaw = elsewhere ?? whyOutdated(post, snapshot, conversation);
    if (flaw === null) return { kind: 'approved', post };
    why ??= `the approval in comment ${post.id} ${flaw}`;
    // Only a late approval of another commit is passed over: what outdates this one outdates the older too.
    if (elsewhere === null) break;
  }
  return { kind: 'missing', why: why ?? 'there is no verdict from a trusted author' };
}

function describeNonApproval(post: Post): string {
  if (post.kind === 'void')
    return `the verdict in comment ${post.id} was edited or cannot be read, so it is void`;
  if (post.kind === 'findings') {
    if (post.marker) return `comment ${post.id} has findings`;
    const word = post.role === 'qa' ? 'PASS' : 'LGTM';
    return `comment ${post.id} is read as findings, as it does not open with ${word} or has a condition`;
  }
  return `comment ${post.id} is that role's last word, and is no approval`;
}

function whyNotForHead(post: Post, { pull, headArrivedAt }: PullSnapshot): string | null {
  if (post.commit === null) {
    if (post.marker) return 'names no commit';
    if (headArrivedAt === null) return 'names no commit, and the forge does not say when the head arrived';
    return post.createdAt > headArrivedAt
      ? null
      : 'names no commit and is not later than the arrival of the head';
  }
  const namesHead = post.marker ? pull.head === post.commit : pull.head.startsWith(post.commit);
  return namesHead ? null : `is for ${shortSha(post.commit)}`;
}

function whyOutdated(post: Post, { pull }: PullSnapshot, { issueKey }: Conversation): string | null {
  const base = post.marker?.base ?? pull.base;
  if (base !== pull.base) return `was given when the base was ${base}`;
  const judged = post.marker?.answers?.filter(isKeyOfIssue) ?? [];
  if (issueKey === null || judged.length === 0 || judged.includes(issueKey)) return null;
  return judged.some((key) => isKeyOfSameIssue(key, issueKey))
    ? 'was given before the issue was edited'
    : 'was given for another issue';
}

/** Why an approval does not show that the gate passed on the head; null when it does. */
export function gateFlaw(approval: Post, head: string): string | null {
  const quote = approval.marker ? null : gateQuote(approval.text);
  if (approval.marker?.gate === 'passed') return null;
  if (quote === null) return 'does not quote the gate';
  if (!head.startsWith(quote.commit))
    return `quotes the gate on ${shortSha(quote.commit)}, which is not the head`;
  return quote.reportsFailure ? 'quotes a gate that failed' : null;
}
