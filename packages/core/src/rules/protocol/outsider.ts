// An outsider's issue reaches an agent only as the operator approved it.

import type { Issue, IssueSnapshot } from '../../model/snapshot.ts';
import { visibleText } from '../text/visible-text.ts';
import { type Approvable, type ApprovalSubject, isApproved } from './approvable.ts';
import { readPosts } from './post.ts';
import { isTrusted, type TrustRules } from './trust.ts';

const KIND = 'issue';

/** Exactly what an agent will read of it. */
export function issueText({ title, body }: Issue): string {
  return `${visibleText(title)}\n\n${visibleText(body)}`;
}

function approvableOf(issue: Issue): Approvable {
  const effect = "approves this issue's text as it stands, and none of its author's comments";
  return { kind: KIND, number: issue.number, text: issueText(issue), effect };
}

/** Whether its author is trusted, or its present text is approved. */
export function isIssueHeard({ issue, comments }: IssueSnapshot, rules: TrustRules): boolean {
  return (
    isTrusted(issue.author, rules) || isApproved(approvableOf(issue), readPosts(comments, 'issue', rules))
  );
}

/** Why an issue that was approved no longer is; null for any other. */
export function voidedApproval(snapshot: IssueSnapshot | null, rules: TrustRules): string | null {
  if (snapshot === null || isIssueHeard(snapshot, rules)) return null;
  const { number } = snapshot.issue;
  return readPosts(snapshot.comments, 'issue', rules).some(({ marker }) => marker?.approves === KIND)
    ? `#${number} was edited after its approval; \`agent-loop approve ${number}\` approves the new text`
    : null;
}

export function pendingIssue({ issue, config }: ApprovalSubject): Approvable | null {
  return issue?.issue.state === 'open' && !isIssueHeard(issue, config) ? approvableOf(issue.issue) : null;
}
