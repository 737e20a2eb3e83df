// A contribution is a fork's or an outsider's pull request. It is read and run only as the operator approved it.

import { shortSha } from '../../model/reason.ts';
import type { Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';
import { visibleText } from '../text/visible-text.ts';
import { typedApproval } from './acknowledgement.ts';
import { type Approvable, type ApprovalSubject, isApproved } from './approvable.ts';
import { isOperators, isUnedited, type Post, readPosts } from './post.ts';
import { isTrusted, mayCheckOut, type TrustRules } from './trust.ts';

const KIND = 'contribution';

export const NEEDS_CONTAINMENT = "a contributor's code runs only with `contain: on` in AGENTS.md";

/** Exactly what an agent will read of its author's words. */
export function contributionText({ title, body }: Pull): string {
  return `${visibleText(title)}\n\n${visibleText(body)}`.trim();
}

export function describeContribution({ author, isFork }: Pull): string {
  return `a contributor's pull request, by ${author?.login ?? 'a deleted account'}${isFork ? ' from a fork' : ''}`;
}

function approvableOf(pull: Pull): Approvable {
  const { number, head, base } = pull;
  return {
    kind: KIND,
    number,
    head,
    text: `#${number} is ${describeContribution(pull)}.\nCommit ${head}, into ${base}\n\n${contributionText(pull)}`,
    effect: `lets the reviewer read ${shortSha(head)}, and its gates and checks run in the sandbox`,
  };
}

/** Approvals of any head, and attempts at one, oldest first. */
export function approvalsOn({ comments }: PullSnapshot, rules: TrustRules): Post[] {
  return readPosts(comments, 'comment', rules).filter(
    (post) => post.marker?.approves === KIND || (isOperators(post) && typedApproval(post.text) !== null),
  );
}

/** Anybody can make a second commit with the same few digits, so those name only a head that was there already. */
function namesHead(post: Post, { pull, headArrivedAt }: PullSnapshot): boolean {
  const commit = post.marker === null && isUnedited(post) ? typedApproval(post.text)?.commit : null;
  if (!commit || !pull.head.startsWith(commit)) return false;
  const wasThere =
    headArrivedAt !== null && (headArrivedAt < post.createdAt || headArrivedAt <= pull.createdAt);
  return commit === pull.head || wasThere;
}

/** Why nothing of the head may be read or run; null when it may. */
export function whyUnapproved(snapshot: PullSnapshot, config: Config): string | null {
  if (!config.contain) return NEEDS_CONTAINMENT;
  const { pull } = snapshot;
  const posts = approvalsOn(snapshot, config);
  return isApproved(approvableOf(pull), posts) || posts.some((post) => namesHead(post, snapshot))
    ? null
    : `a contributor's ${shortSha(pull.head)} is read and run only after \`agent-loop approve ${pull.number}\``;
}

/** A typed approval names the commit alone, so it covers no outsider's words. */
export function isDescriptionHeard(snapshot: PullSnapshot, rules: TrustRules): boolean {
  const { pull } = snapshot;
  return isTrusted(pull.author, rules) || isApproved(approvableOf(pull), approvalsOn(snapshot, rules));
}

/** Whether a loop follows it. It goes on doing so once the approval is void, to take back its "ready". */
export function isTakenUp(snapshot: PullSnapshot, rules: TrustRules): boolean {
  return (
    approvalsOn(snapshot, rules).length > 0 ||
    readPosts(snapshot.comments, 'comment', rules).some(({ marker }) => marker?.kind === 'launches')
  );
}

export function pendingContribution({ snapshot, config }: ApprovalSubject): Approvable | null {
  if (snapshot?.pull.state !== 'open' || mayCheckOut(snapshot.pull, config) || !config.contain) return null;
  return whyUnapproved(snapshot, config) === null ? null : approvableOf(snapshot.pull);
}
