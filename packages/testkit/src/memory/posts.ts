import type { Comment, InlineComment, Review } from '@agent-loop/core/internal';
import { authorNamed, type RepoState, refusal } from './state.ts';

/** Who does it: `operator` by default. */
export interface Actor {
  as?: string;
}

export interface NewInlineComment {
  path: string;
  line: number;
  body: string;
  inReplyTo?: number;
}

export interface NewReview extends Actor {
  /** `COMMENTED` by default. `PENDING` is an unsent draft. */
  state?: Review['state'] | 'PENDING';
  body?: string;
  /** The head by default. */
  commit?: string;
  comments?: NewInlineComment[];
}

const MAX_BODY = 65_536;

function checked(body: string): string {
  if (body.trim() === '') throw refusal('a comment cannot be blank');
  if (body.length > MAX_BODY) throw refusal(`a comment has at most ${MAX_BODY} characters`);
  return body;
}

function newComment(repo: RepoState, body: string, actor: Actor): Comment {
  const now = repo.stamp();
  const author = authorNamed(actor.as);
  return { id: repo.nextId(), author, body: checked(body), createdAt: now, updatedAt: now };
}

export function addComment(repo: RepoState, number: number, body: string, actor: Actor): number {
  const record = repo.record(number);
  const comment = newComment(repo, body, actor);
  record.comments.push(comment);
  repo.update(record);
  return comment.id;
}

export function editComment(repo: RepoState, id: number, body: string): void {
  for (const record of repo.records) {
    const lists: Comment[][] = [record.comments, record.kind === 'pull' ? record.inlineComments : []];
    for (const list of lists) {
      const comment = list.find((candidate) => candidate.id === id);
      if (comment === undefined) continue;
      list[list.indexOf(comment)] = { ...comment, body: checked(body), updatedAt: repo.stamp() };
      repo.update(record);
      return;
    }
  }
  throw refusal(`comment ${id} does not exist`);
}

export function deleteComment(repo: RepoState, id: number): void {
  const record = repo.records.find(({ comments }) => comments.some((comment) => comment.id === id));
  if (record === undefined) return;
  record.comments = record.comments.filter((comment) => comment.id !== id);
  repo.changed.push(record.item.number);
}

export function addReview(repo: RepoState, number: number, review: NewReview): number {
  const pull = repo.pull(number);
  const { state = 'COMMENTED', body = '', commit = pull.item.head } = review;
  const id = repo.nextId();
  const comments = (review.comments ?? []).map(
    ({ path, line, inReplyTo = null, ...comment }): InlineComment => ({
      ...newComment(repo, comment.body, review),
      path,
      line,
      startLine: null,
      side: 'new',
      commit,
      inReplyTo,
      reviewId: id,
    }),
  );
  pull.reviews.push({ id, author: authorNamed(review.as), body, state: 'COMMENTED', commit, submittedAt: 0 });
  pull.inlineComments.push(...comments);
  if (state === 'PENDING') pull.drafts.add(id);
  else setReviewState(repo, number, id, state);
  return id;
}

export function setReviewState(repo: RepoState, number: number, id: number, state: Review['state']): void {
  const pull = repo.pull(number);
  const index = pull.reviews.findLastIndex((candidate) => candidate.id === id);
  const review = pull.reviews[index];
  if (review === undefined) throw refusal(`review ${id} does not exist`);
  pull.reviews[index] = { ...review, state, submittedAt: review.submittedAt || repo.stamp() };
  pull.drafts.delete(id);
  repo.update(pull);
}

/** A lone inline comment comes with a review whose body is empty. */
export function addInlineComment(
  repo: RepoState,
  number: number,
  comment: NewInlineComment & Pick<NewReview, 'as' | 'commit'>,
): number {
  const review = addReview(repo, number, { as: comment.as, commit: comment.commit, comments: [comment] });
  return review + 1;
}

export function addReply(
  repo: RepoState,
  number: number,
  reply: Actor & { to: number; body: string },
): number {
  const parent = repo.pull(number).inlineComments.find(({ id }) => id === reply.to);
  if (parent === undefined) throw refusal(`thread ${reply.to} does not exist`);
  const place = { path: parent.path, line: parent.line ?? 1, commit: parent.commit ?? undefined };
  return addInlineComment(repo, number, { ...reply, ...place, inReplyTo: parent.inReplyTo ?? parent.id });
}
