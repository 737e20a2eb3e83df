import type { InlineComment, Pull, Review } from '@agent-loop/core/internal';
import type * as z from 'zod';
import type { Api, Query } from '../http/api.ts';
import { byId, readAll, readFirstPage } from '../http/paging.ts';
import { orAbsent } from '../http/reply.ts';
import { OLDEST_FIRST } from './issues.ts';
import { inlineCommentShape, type PullReading, pullShapeFor, reviewShape } from './shapes.ts';

export const LATEST_FIRST = { sort: 'updated', direction: 'desc' };

/** Building a schema costs far more than using it. */
const shapes = new WeakMap<Api, z.ZodType<PullReading>>();

export function pullShape(api: Api): z.ZodType<PullReading> {
  const shape = shapes.get(api) ?? pullShapeFor(api.repo);
  shapes.set(api, shape);
  return shape;
}

export function readPull(api: Api, number: number): Promise<PullReading | null> {
  return orAbsent(api.get(`pulls/${number}`, pullShape(api)));
}

export async function readPulls(api: Api, filter: Query): Promise<Pull[]> {
  const query = { ...filter, ...OLDEST_FIRST };
  const listed = await readAll(api, {
    path: 'pulls',
    query,
    item: pullShape(api),
    keyOf: ({ pull }) => pull.number,
  });
  return listed.map(({ pull }) => pull).sort((left, right) => left.number - right.number);
}

/** `repo` is the repository's present name, whose owner the filter needs. */
export async function readPullsFrom(api: Api, repo: string, branch: string): Promise<Pull[]> {
  const pulls = await readPulls(api, { state: 'all', head: `${repo.split('/')[0]}:${branch}` });
  // GitHub ignores a filter that it does not understand.
  return pulls.filter((pull) => pull.branch === branch && !pull.isFork);
}

export async function readRecentlyClosedPulls(api: Api): Promise<Pull[]> {
  const query = { state: 'closed', ...LATEST_FIRST };
  const { items } = await readFirstPage(api, { path: 'pulls', query, item: pullShape(api) });
  return items.map(({ pull }) => pull);
}

export function readInlineComments(api: Api, number: number): Promise<InlineComment[]> {
  return readAll(api, { path: `pulls/${number}/comments`, item: inlineCommentShape, keyOf: byId });
}

/** Both the count and the lack of any review must say that there is no inline comment to read. */
export async function readSentReviewsSparingly(
  api: Api,
  { pull, inlineCommentCount }: PullReading,
): ReturnType<typeof readSentReviews> {
  if (inlineCommentCount === 0) {
    const { items } = await readFirstPage(api, { path: `pulls/${pull.number}/reviews`, item: reviewShape });
    if (items.length === 0) return { reviews: [], inlineComments: [] };
  }
  return readSentReviews(api, pull.number);
}

/** With a shared account, GitHub shows us the operator's unsent drafts. They are left out. */
export async function readSentReviews(
  api: Api,
  number: number,
): Promise<{ reviews: Review[]; inlineComments: InlineComment[] }> {
  const listing = { path: `pulls/${number}/reviews`, item: reviewShape, keyOf: byId };
  let [listed, inline] = await Promise.all([readAll(api, listing), readInlineComments(api, number)]);
  const known = new Set(listed.map(byId));
  if (inline.some(({ reviewId }) => reviewId !== null && !known.has(reviewId))) {
    // The review began between the two reads, and may be a draft.
    api.stopSharing();
    listed = await readAll(api, listing);
  }
  const drafts = new Set<number | null>(listed.filter(({ sent }) => sent === null).map(byId));
  return {
    reviews: listed.flatMap(({ sent }) => sent ?? []).sort((left, right) => left.id - right.id),
    inlineComments: inline
      .filter(({ reviewId }) => !drafts.has(reviewId))
      .sort((left, right) => left.id - right.id),
  };
}
