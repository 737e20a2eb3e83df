import type { InlineComment, Pull, Review } from '@agent-loop/core/internal';
import { byId, unless } from '@agent-loop/rest';
import type * as z from 'zod';
import type { Api } from '../http/api.ts';
import { type Listing, listing, readAll, readPage } from '../http/paging.ts';
import { orAbsent, parsed } from '../http/reply.ts';
import { RAW } from '../http/transport.ts';
import { OLDEST_FIRST } from './issues.ts';
import { inlineCommentShape, type PullReading, pullShapeFor, reviewShape } from './shapes.ts';

const MAX_DIFF_LENGTH = 2 ** 21;

export const LATEST_FIRST = { sort: 'updated', direction: 'desc' } as const;

/** Building a schema costs far more than using it. */
const shapes = new WeakMap<Api, z.ZodType<PullReading>>();

export function pullShape(api: Api): z.ZodType<PullReading> {
  const shape = shapes.get(api) ?? pullShapeFor(api.repo);
  shapes.set(api, shape);
  return shape;
}

export function readPull(api: Api, number: number): Promise<PullReading | null> {
  return orAbsent(parsed(api.rest.pulls.get({ ...api.at, pull_number: number }), pullShape(api)));
}

export async function readPulls(api: Api, filter: { state: 'open' | 'all'; head?: string }): Promise<Pull[]> {
  const list = listing(api.rest.pulls.list, { ...api.at, ...filter, ...OLDEST_FIRST }, pullShape(api));
  const listed = await readAll(api, list, ({ pull }) => pull.number);
  return listed.map(({ pull }) => pull).sort((left, right) => left.number - right.number);
}

/** `repo` is the repository's present name, whose owner the filter needs. */
export async function readPullsFrom(api: Api, repo: string, branch: string): Promise<Pull[]> {
  const pulls = await readPulls(api, { state: 'all', head: `${repo.split('/')[0]}:${branch}` });
  // GitHub ignores a filter that it does not understand.
  return pulls.filter((pull) => pull.branch === branch && !pull.isFork);
}

export async function readRecentlyClosedPulls(api: Api): Promise<Pull[]> {
  const { items } = await readPage(
    listing(api.rest.pulls.list, { ...api.at, state: 'closed', ...LATEST_FIRST }, pullShape(api)),
  );
  return items.map(({ pull }) => pull);
}

export async function readPullDiff(api: Api, number: number): Promise<string | null> {
  const request = api.rest.pulls.get({
    ...api.at,
    ...RAW,
    pull_number: number,
    mediaType: { format: 'diff' },
  });
  // GitHub answers 406 or 422 for a diff that is past its own limits.
  const reply = await unless([404, 406, 422], request);
  const diff = reply && String(reply.data);
  return diff !== null && diff.length <= MAX_DIFF_LENGTH ? diff : null;
}

export function readInlineComments(api: Api, number: number): Promise<InlineComment[]> {
  return readAll(
    api,
    listing(api.rest.pulls.listReviewComments, { ...api.at, pull_number: number }, inlineCommentShape),
    byId,
  );
}

export function reviewListing(api: Api, number: number): Listing<z.infer<typeof reviewShape>> {
  return listing(api.rest.pulls.listReviews, { ...api.at, pull_number: number }, reviewShape);
}

/** Both the count and the lack of any review must say that there is no inline comment to read. */
export async function readSentReviewsSparingly(
  api: Api,
  { pull, inlineCommentCount }: PullReading,
): ReturnType<typeof readSentReviews> {
  if (inlineCommentCount === 0) {
    const { items } = await readPage(reviewListing(api, pull.number));
    if (items.length === 0) return { reviews: [], inlineComments: [] };
  }
  return readSentReviews(api, pull.number);
}

/** With a shared account, GitHub shows us the operator's unsent drafts. They are left out. */
async function readSentReviews(
  api: Api,
  number: number,
): Promise<{ reviews: Review[]; inlineComments: InlineComment[] }> {
  const list = reviewListing(api, number);
  let [listed, inline] = await Promise.all([readAll(api, list, byId), readInlineComments(api, number)]);
  const known = new Set(listed.map(byId));
  if (inline.some(({ reviewId }) => reviewId !== null && !known.has(reviewId))) {
    // The review began between the two reads, and may be a draft.
    api.stopSharing();
    listed = await readAll(api, list, byId);
  }
  const drafts = new Set<number | null>(listed.filter(({ sent }) => sent === null).map(byId));
  return {
    reviews: listed.flatMap(({ sent }) => sent ?? []).sort((left, right) => left.id - right.id),
    inlineComments: inline
      .filter(({ reviewId }) => !drafts.has(reviewId))
      .sort((left, right) => left.id - right.id),
  };
}
