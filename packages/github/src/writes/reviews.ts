import type { ForgeOutcome, NewReview } from '@agent-loop/core/internal';
import { byId, createOnce, hasStatus, matcherOf, postsBy } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import { parsed } from '../http/reply.ts';
import { REPEATABLE } from '../http/transport.ts';
import { reviewListing } from '../reads/pulls.ts';

export async function requestReview(api: Api, number: number, login: string): Promise<void> {
  await api.rest.pulls.requestReviewers({
    ...api.at,
    ...REPEATABLE,
    pull_number: number,
    reviewers: [login],
  });
}

export async function postReview(
  api: Api,
  viewer: string | null,
  number: number,
  { commit, body, comments }: NewReview,
): Promise<ForgeOutcome> {
  const isIt = matcherOf(body, api.now());

  async function find(): Promise<number | undefined> {
    const reviews = await readAll(api, reviewListing(api, number), byId);
    const posts = reviews.flatMap(({ sent }) =>
      sent ? { ...sent, createdAt: sent.submittedAt, updatedAt: sent.submittedAt } : [],
    );
    return postsBy(viewer, posts).find(isIt)?.id;
  }

  async function create(): Promise<number> {
    const request = api.rest.pulls.createReview({
      ...api.at,
      pull_number: number,
      commit_id: commit,
      event: 'COMMENT',
      body,
      comments,
    });
    return (await parsed(request, z.object({ id: z.number() }))).id;
  }

  api.stopSharing();
  try {
    return { kind: 'done', id: (await find()) ?? (await createOnce(api, create, find)) };
  } catch (error) {
    if (hasStatus(error, 422) && error.failure === 'refused')
      return { kind: 'declined', reason: error.reason };
    throw error;
  }
}
