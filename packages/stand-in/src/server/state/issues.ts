import { found, invalid } from '../refusal.ts';
import type { User } from '../users.ts';
import {
  type CommentRecord,
  type IssueRecord,
  isPull,
  type LabelRecord,
  type MilestoneRecord,
} from './records.ts';
import type { RepoState } from './repo-state.ts';

export interface NewIssue {
  title: string;
  body?: string;
  labels?: string[];
  /** A title. The milestone is created if it is new. */
  milestone?: string;
  blockedBy?: number[];
  subIssues?: number[];
  /** Logins. */
  assignees?: string[];
}

const MAX_LENGTH = { body: 65_536, title: 256, name: 50, description: 100 };
const CLOSING_KEYWORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([\w.-]+\/[\w.-]+)?#(\d+)\b/gi;

export function limited(field: string, text: string, maximum: number): string {
  if (text.length > maximum && [...text].length > maximum) {
    throw invalid(`${field} is too long (maximum is ${maximum} characters)`);
  }
  return text;
}

export function checkedBody(body: string): string {
  return limited('body', body, MAX_LENGTH.body);
}

export function commentBody(body: string): string {
  if (body.trim() === '') throw invalid('body cannot be blank');
  return checkedBody(body);
}

function checkedTitle(title: string): string {
  if (title.trim() === '') throw invalid('title cannot be blank');
  return limited('title', title, MAX_LENGTH.title);
}

export function addIssue(repo: RepoState, author: User, issue: NewIssue): IssueRecord {
  const now = repo.now();
  const record: IssueRecord = {
    id: repo.host.nextId(),
    number: repo.items.length + 1,
    author,
    title: checkedTitle(issue.title),
    body: checkedBody(issue.body ?? ''),
    state: 'open',
    stateReason: null,
    labels: [],
    milestone: issue.milestone === undefined ? null : milestoneNamed(repo, issue.milestone),
    blockedBy: issue.blockedBy ?? [],
    subIssues: issue.subIssues ?? [],
    assignees: (issue.assignees ?? []).map((login) => repo.host.users.named(login)),
    isLocked: false,
    movedTo: null,
    comments: [],
    createdAt: now,
    updatedAt: now,
    closedAt: null,
  };
  addLabels(repo, record, issue.labels ?? []);
  repo.items.push(record);
  if (record.blockedBy.length > 0) repo.blockedIssues.push(record);
  return record;
}

export function editIssue(repo: RepoState, item: IssueRecord, edit: { title?: string; body?: string }): void {
  const title = checkedTitle(edit.title ?? item.title);
  const body = checkedBody(edit.body ?? item.body);
  Object.assign(item, { title, body, updatedAt: repo.now() });
}

export function setState(
  repo: RepoState,
  item: IssueRecord,
  state: IssueRecord['state'],
  reason: 'completed' | 'not_planned' = 'completed',
): void {
  if (item.state === state) return;
  if (isPull(item) && item.merge !== null && state === 'open') throw invalid('state cannot be changed');
  item.state = state;
  item.updatedAt = repo.now();
  item.closedAt = state === 'closed' ? item.updatedAt : null;
  if (!isPull(item)) item.stateReason = state === 'closed' ? reason : 'reopened';
}

/** The issue leaves every list, and its comments go with it. Returns its new number. */
export function transferIssue(repo: RepoState, item: IssueRecord, to: RepoState): number {
  const moved = addIssue(to, item.author, { title: item.title, body: item.body });
  for (const { id, author, body } of item.comments) {
    addComment(to, moved, author, body);
    repo.comments.delete(id);
  }
  item.movedTo = `${to.host.url}/repositories/${to.id}/issues/${moved.number}`;
  return moved.number;
}

export function closeMentionedIssues(repo: RepoState, text: string): void {
  for (const [, name = repo.settings.name, number] of text.matchAll(CLOSING_KEYWORD)) {
    const item = repo.items[Number(number) - 1];
    const isOurs = name.toLowerCase() === repo.settings.name.toLowerCase();
    if (isOurs && item !== undefined && !isPull(item)) setState(repo, item, 'closed');
  }
}

export function createLabel(
  repo: RepoState,
  label: { name: string; color?: string; description?: string },
): LabelRecord {
  const record = {
    id: repo.host.nextId(),
    name: limited('name', label.name, MAX_LENGTH.name),
    color: label.color ?? 'ededed',
    description: limited('description', label.description ?? '', MAX_LENGTH.description),
  };
  repo.labels.set(label.name.toLowerCase(), record);
  return record;
}

/** Names ignore case, an unknown label is created, and adding one twice is harmless. */
export function addLabels(repo: RepoState, item: IssueRecord, names: string[]): void {
  for (const name of names) {
    const label = repo.labels.get(name.toLowerCase()) ?? createLabel(repo, { name });
    if (item.labels.includes(label.name)) continue;
    item.labels = [...item.labels, label.name];
    item.updatedAt = repo.now();
  }
}

export function removeLabel(repo: RepoState, item: IssueRecord, name: string): void {
  const label = found(item.labels.find((candidate) => candidate.toLowerCase() === name.toLowerCase()));
  item.labels = item.labels.filter((other) => other !== label);
  item.updatedAt = repo.now();
}

function milestoneNamed(repo: RepoState, title: string): MilestoneRecord {
  const known = repo.milestones.find((milestone) => milestone.title === title);
  if (known) return known;
  const number = repo.milestones.length + 1;
  const created: MilestoneRecord = {
    id: repo.host.nextId(),
    number,
    title,
    state: 'open',
    createdAt: repo.now(),
  };
  repo.milestones.push(created);
  return created;
}

export function addComment(repo: RepoState, item: IssueRecord, author: User, body: string): CommentRecord {
  const now = repo.now();
  const id = repo.host.nextId();
  const comment = {
    id,
    number: item.number,
    author,
    body: commentBody(body),
    createdAt: now,
    updatedAt: now,
  };
  item.comments.push(comment);
  item.updatedAt = now;
  repo.comments.set(id, comment);
  repo.events.emit('comment', comment);
  return comment;
}

/** For inline comments too. */
export function editComment(repo: RepoState, comment: CommentRecord, body: string): void {
  comment.body = commentBody(body);
  comment.updatedAt = repo.now();
  comment.editedAt = comment.updatedAt;
  repo.item(comment.number).updatedAt = comment.updatedAt;
}

/** Leaves `updated_at` alone: GitHub does not promise that a deletion moves it. */
export function deleteComment(repo: RepoState, id: number): void {
  const item = repo.item(found(repo.comments.get(id)).number);
  item.comments = item.comments.filter((comment) => comment.id !== id);
  repo.comments.delete(id);
}
