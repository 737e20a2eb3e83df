import type { InlineComment, Review } from '@agent-loop/core/internal';
import { byId, text, time } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import { authored, authorOf, commentOf, listOf, rawComment } from './shapes.ts';
import type { TimelineEvent } from './timeline.ts';

/** The list also has drafts (`PENDING`) and requests for a review. */
const SENT: Record<string, Review['state']> = {
  APPROVED: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
};

const reviewShape = authored.extend({
  id: z.number(),
  state: z.string(),
  dismissed: z.boolean().catch(false),
  /** By somebody whose approval the base's rule counts. */
  official: z.boolean().catch(false),
  stale: z.boolean().catch(true),
  commit_id: text,
  comments_count: z.number(),
  submitted_at: time,
});

/** `position` is a line of the new file and `original_position` one of the old; the other is 0. */
const inlineShape = rawComment
  .extend({
    path: text,
    position: z.number().catch(0),
    original_position: z.number().catch(0),
    commit_id: text,
    pull_request_review_id: z.number(),
  })
  .transform(
    (raw): InlineComment => ({
      ...commentOf(raw),
      path: raw.path,
      line: raw.position || raw.original_position || null,
      startLine: null,
      side: raw.original_position > 0 ? 'old' : 'new',
      commit: raw.commit_id || null,
      inReplyTo: null,
      reviewId: raw.pull_request_review_id,
    }),
  );

export type ListedReview = z.infer<typeof reviewShape>;

export function listReviews(api: Api, number: number): Promise<ListedReview[]> {
  return readAll(api, { path: `pulls/${number}/reviews`, item: reviewShape, keyOf: byId });
}

export function readCommentsOf(api: Api, number: number, review: number): Promise<InlineComment[]> {
  return api.get(`pulls/${number}/reviews/${review}/comments`, listOf(inlineShape));
}

/** The sent ones, with a request for each review that has any. Gitea shows those on one line as a thread. */
export async function readInlineComments(
  api: Api,
  number: number,
  listed: ListedReview[],
): Promise<InlineComment[]> {
  const reviews = listed.filter(({ state, comments_count }) => state in SENT && comments_count > 0);
  const lists = reviews.map(async (review) => {
    const comments = await readCommentsOf(api, number, review.id);
    // A comment's own commit is the one that last changed its line.
    return comments.map((comment) => ({ ...comment, commit: review.commit_id || comment.commit }));
  });
  const firstOn = new Map<string, number>();
  const comments = (await Promise.all(lists)).flat().sort((left, right) => left.id - right.id);
  return comments.map((comment) => {
    const place = `${comment.side} ${comment.line} ${comment.path}`;
    const inReplyTo = firstOn.get(place) ?? null;
    if (inReplyTo === null) firstOn.set(place, comment.id);
    return { ...comment, inReplyTo };
  });
}

/** `submitted_at` is when the draft was begun. The timeline has when it was sent, and the text as edited since. */
export function sentReviews(listed: ListedReview[], timeline: TimelineEvent[]): Review[] {
  const sendings = new Map(
    timeline.filter(({ type }) => type === 'review').map((event) => [event.review_id, event]),
  );
  const reviews = listed.flatMap((raw): Review[] => {
    const state = SENT[raw.state];
    if (state === undefined) return [];
    const sending = sendings.get(raw.id);
    return [
      {
        id: raw.id,
        author: authorOf(raw),
        body: sending?.body ?? raw.body,
        state: raw.dismissed ? 'DISMISSED' : state,
        commit: raw.commit_id || null,
        submittedAt: sending?.created_at ?? raw.submitted_at,
      },
    ];
  });
  return reviews.sort((left, right) => left.id - right.id);
}
