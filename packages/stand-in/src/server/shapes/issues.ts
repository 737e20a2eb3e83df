import { timestamp, timestampOrNull } from '../clock.ts';
import type { Json } from '../http/exchange.ts';
import {
  type CommentRecord,
  type IssueRecord,
  isPull,
  type LabelRecord,
  type MilestoneRecord,
} from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';
import { filled, identity, links, userShape } from './accounts.ts';

/** What issues, pull requests and both kinds of comment share. */
export function postShape(repo: RepoState, post: CommentRecord): Json {
  return {
    ...identity(post.id),
    user: userShape(repo.host, post.author),
    author_association: post.author.association,
    body: post.body,
    created_at: timestamp(post.createdAt),
    updated_at: timestamp(post.updatedAt),
  };
}

export function webUrlOf(repo: RepoState, number: number): string {
  return `${repo.webUrl}/${isPull(repo.item(number)) ? 'pull' : 'issues'}/${number}`;
}

export function itemShape(repo: RepoState, item: IssueRecord): Json {
  const assignees = item.assignees.map((user) => userShape(repo.host, user));
  return {
    ...postShape(repo, item),
    number: item.number,
    title: item.title,
    body: item.body === '' ? null : item.body,
    state: item.state,
    locked: item.isLocked,
    assignee: assignees[0] ?? null,
    assignees,
    labels: labelsOf(repo, item).map((label) => labelShape(repo, label)),
    milestone: item.milestone && milestoneShape(repo, item.milestone),
    closed_at: timestampOrNull(item.closedAt),
    html_url: webUrlOf(repo, item.number),
  };
}

export function issueShape(repo: RepoState, item: IssueRecord): Json {
  const url = `${repo.apiUrl}/issues/${item.number}`;
  return {
    ...itemShape(repo, item),
    url,
    repository_url: repo.apiUrl,
    ...links(url, 'labels comments events'),
    state_reason: item.stateReason,
    comments: item.comments.length,
    ...kindFields(repo, item),
  };
}

function kindFields(repo: RepoState, item: IssueRecord): Json {
  if (isPull(item)) {
    const urls = filled('html_url diff_url patch_url', webUrlOf(repo, item.number));
    const mergedAt = timestampOrNull(item.merge?.at ?? null);
    const url = `${repo.apiUrl}/pulls/${item.number}`;
    return { draft: item.isDraft, pull_request: { url, ...urls, merged_at: mergedAt } };
  }
  const blocked = repo.blockedIssues.filter((other) => other.blockedBy.includes(item.number));
  const blockers = blockersOf(repo, item);
  const summary = {
    blocked_by: blockers.filter((other) => other.state === 'open').length,
    total_blocked_by: blockers.length,
    blocking: blocked.filter((other) => other.state === 'open').length,
    total_blocking: blocked.length,
  };
  const total = item.subIssues.length;
  const completed = item.subIssues.filter((number) => repo.items[number - 1]?.state === 'closed').length;
  const subIssues = { total, completed, percent_completed: Math.floor((100 * completed) / (total || 1)) };
  return { issue_dependencies_summary: summary, sub_issues_summary: subIssues };
}

export function blockersOf(repo: RepoState, item: IssueRecord): IssueRecord[] {
  return item.blockedBy.flatMap((number) => repo.items[number - 1] ?? []);
}

export function labelsOf(repo: RepoState, item: IssueRecord): LabelRecord[] {
  return item.labels.flatMap((name) => repo.labels.get(name.toLowerCase()) ?? []);
}

export function commentShape(repo: RepoState, comment: CommentRecord): Json {
  return {
    ...postShape(repo, comment),
    url: `${repo.apiUrl}/issues/comments/${comment.id}`,
    html_url: `${webUrlOf(repo, comment.number)}#issuecomment-${comment.id}`,
    issue_url: `${repo.apiUrl}/issues/${comment.number}`,
  };
}

export function labelShape(repo: RepoState, label: LabelRecord): Json {
  const url = `${repo.apiUrl}/labels/${encodeURIComponent(label.name)}`;
  return { ...label, ...identity(label.id), url, default: false, archived_at: null, archived_by: null };
}

export function milestoneShape(repo: RepoState, milestone: MilestoneRecord): Json {
  const url = `${repo.apiUrl}/milestones/${milestone.number}`;
  const items = repo.items.filter((item) => item.milestone === milestone);
  const open = items.filter((item) => item.state === 'open').length;
  return {
    ...identity(milestone.id),
    number: milestone.number,
    title: milestone.title,
    state: milestone.state,
    open_issues: open,
    closed_issues: items.length - open,
    url,
    ...links(url, 'html labels'),
    ...filled('description creator closed_at due_on', null),
    ...filled('created_at updated_at', timestamp(milestone.createdAt)),
  };
}
