import { found, invalid } from '../refusal.ts';
import type { User } from '../users.ts';
import { checkedBody, commentBody } from './issues.ts';
import type { InlineCommentRecord, PullRecord, ReviewRecord, ReviewState } from './records.ts';
import type { RepoState } from './repo-state.ts';

export interface NewInlineComment {
  path: string;
  line: number;
  body: string;
  startLine?: number;
  side?: 'LEFT' | 'RIGHT';
  inReplyTo?: number;
}

export interface NewReview {
  /** `COMMENTED` by default. `PENDING` is a draft that only its author sees. */
  state?: ReviewState;
  body?: string;
  /** The head by default. */
  commit?: string;
  comments?: NewInlineComment[];
}

export function addReview(repo: RepoState, pull: PullRecord, author: User, review: NewReview): ReviewRecord {
  if (pull.reviews.some((other) => other.state === 'PENDING' && other.author === author)) {
    throw invalid('User can only have one pending review per pull request');
  }
  const post = { number: pull.number, author, createdAt: repo.now(), updatedAt: repo.now() };
  const commit = review.commit ?? pull.head;
  const body = checkedBody(review.body ?? '');
  const record: ReviewRecord = { ...post, id: repo.host.nextId(), body, commit, state: 'PENDING' };
  const comments = (review.comments ?? []).map((comment) => ({
    ...post,
    id: repo.host.nextId(),
    review: record,
    commit,
    body: commentBody(comment.body),
    path: comment.path,
    line: comment.line,
    startLine: comment.startLine ?? null,
    side: comment.side ?? 'RIGHT',
    inReplyTo: comment.inReplyTo ?? null,
  }));
  pull.reviews.push(record);
  pull.inlineComments.push(...comments);
  if (review.state !== 'PENDING') submitReview(repo, record, review.state ?? 'COMMENTED');
  return record;
}

/** Its inline comments keep the time at which they were drafted. */
export function submitReview(repo: RepoState, review: ReviewRecord, state: ReviewState): void {
  // A dismissal keeps the time at which the review was sent.
  if (review.state === 'PENDING') review.updatedAt = repo.now();
  review.state = state;
  const pull = repo.pull(review.number);
  pull.updatedAt = repo.now();
  pull.requestedReviewers = pull.requestedReviewers.filter((login) => login !== review.author.login);
  repo.events.emit('review', review);
}

/** A lone inline comment comes with a review whose body is empty. */
export function addInlineComment(
  repo: RepoState,
  pull: PullRecord,
  author: User,
  comment: NewInlineComment & { commit?: string },
): InlineCommentRecord {
  const review = addReview(repo, pull, author, { commit: comment.commit, comments: [comment] });
  return found(pull.inlineComments.find((candidate) => candidate.review === review));
}

export function addReply(
  repo: RepoState,
  pull: PullRecord,
  author: User,
  reply: { to: number; body: string },
): InlineCommentRecord {
  const parent = found(pull.inlineComments.find((comment) => comment.id === reply.to));
  return addInlineComment(repo, pull, author, {
    body: reply.body,
    inReplyTo: parent.inReplyTo ?? parent.id,
    path: parent.path,
    line: parent.line,
    startLine: parent.startLine ?? undefined,
    side: parent.side,
    commit: parent.commit,
  });
}

export function allInlineComments(repo: RepoState): InlineCommentRecord[] {
  return repo.pulls().flatMap((pull) => pull.inlineComments);
}

export function canSee(user: User, review: ReviewRecord): boolean {
  return review.state !== 'PENDING' || review.author === user;
}
