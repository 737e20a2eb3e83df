import { typedApproval } from '../protocol/acknowledgement.ts';
import type { Approvable, ApprovalSubject } from '../protocol/approvable.ts';
import { pendingIssue } from '../protocol/outsider.ts';
import { isOperators, isUnedited, type Post, readPosts } from '../protocol/post.ts';
import { isProposal, pendingProposal } from './stage.ts';

/** Times are whole seconds, and an issue can be stamped just before its comment. */
const STAMP_LAG_MS = 1000;

export interface TypedApproval {
  post: Post;
  approvable: Approvable;
  /** Nothing has happened to the issue since, so what waits now is what the operator saw. */
  isFresh: boolean;
}

/** An `agent-loop approve` in a comment on the issue, which has been neither recorded nor answered. */
export function findTypedApproval(subject: ApprovalSubject): TypedApproval | null {
  const { issue, config } = subject;
  if (issue === null) return null;
  const posts = readPosts(issue.comments, 'issue', config);
  const since = posts.findLast((post) => isProposal(post) || post.marker?.covers !== undefined)?.id ?? 0;
  const post = posts.findLast((each) => each.id > since && isOperators(each) && typedApproval(each.text));
  if (!post || posts.some(({ marker }) => marker?.answers?.includes(post.key))) return null;
  const approvable = pendingIssue(subject) ?? pendingProposal(subject);
  const { updatedAt } = issue.issue;
  // An issue that is older than its comment was read from a copy that lags.
  if (approvable === null || updatedAt < post.createdAt - STAMP_LAG_MS) return null;
  return { post, approvable, isFresh: isUnedited(post) && updatedAt <= post.createdAt };
}
