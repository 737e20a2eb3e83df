import { type ForgeOutcome, type NewReview, readMarker } from '@agent-loop/core/internal';
import { addReview } from './posts.ts';
import type { RepoState } from './state.ts';

/** It holds no diff, so it takes a comment on any line. */
export function postReviewOnce(
  state: RepoState,
  number: number,
  review: NewReview,
  as: string,
): ForgeOutcome {
  const { reviews, drafts } = state.pull(number);
  const own = reviews.filter(({ author }) => author?.login === as);
  const id = readMarker(review.body)?.marker?.id;
  const posted = own.find(({ body }) => id !== undefined && readMarker(body)?.marker?.id === id);
  if (posted) return { kind: 'done', id: posted.id };
  if (own.some((each) => drafts.has(each.id)))
    return { kind: 'declined', reason: 'there is an unsent review' };
  return { kind: 'done', id: addReview(state, number, { ...review, as }) };
}
