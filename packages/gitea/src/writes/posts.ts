import {
  type Comment,
  type ForgeEffect,
  type ForgeOutcome,
  type NewReview,
  readMarker,
} from '@agent-loop/core/internal';
import { createOnce, matcherOf, postsBy } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, parseReply } from '../http/api.ts';
import { remove } from '../http/repeatable.ts';
import { readComments } from '../reads/issues.ts';
import {
  type ListedReview,
  listReviews,
  readCommentsOf,
  readInlineComments,
  sentReviews,
} from '../reads/reviews.ts';

const createdShape = z.object({ id: z.number() });

type EffectOf<Type> = Extract<ForgeEffect, { type: Type }>;
type Viewer = () => Promise<string>;

async function create(api: Api, path: string, data: object): Promise<number> {
  return parseReply(await api.write('POST', path, data), createdShape).id;
}

interface Posting {
  body: string;
  viewer: Viewer;
  /** The comments among which it would be. */
  readThread(): Promise<Comment[]>;
  send(): Promise<number>;
}

async function postOnce(api: Api, { body, viewer, readThread, send }: Posting): Promise<number> {
  const isIt = matcherOf(body, api.now());
  const find = async (): Promise<number | undefined> =>
    postsBy(await viewer(), await readThread()).find(isIt)?.id;
  api.stopSharing();
  const stored = readMarker(body)?.marker ? await find() : undefined;
  return stored ?? createOnce(api, send, find);
}

/** Resolves to the comment's id, as `reply` does. */
export function comment(api: Api, { number, body }: EffectOf<'comment'>, viewer: Viewer): Promise<number> {
  return postOnce(api, {
    body,
    viewer,
    readThread: () => readComments(api, number),
    send: () => create(api, `issues/${number}/comments`, { body }),
  });
}

/** A reply is a review with one comment on the thread's line, or a plain comment where that cannot be. */
export function reply(
  api: Api,
  { number, thread, body }: EffectOf<'reply'>,
  viewer: Viewer,
): Promise<number> {
  async function readThread(): Promise<Comment[]> {
    const [plain, listed] = await Promise.all([readComments(api, number), listReviews(api, number)]);
    return [...(await readInlineComments(api, number, listed)), ...plain];
  }

  async function send(): Promise<number> {
    const listed = await listReviews(api, number);
    const first = (await readInlineComments(api, number, listed)).find(({ id }) => id === thread);
    if (!first?.line || !(await clearDraft(api, number, listed, await viewer()))) {
      return create(api, `issues/${number}/comments`, { body });
    }
    const comments = [{ path: first.path, [`${first.side}_position`]: first.line, body }];
    const review = await create(api, `pulls/${number}/reviews`, { event: 'COMMENT', comments });
    return (await readCommentsOf(api, number, review))[0]?.id ?? review;
  }

  return postOnce(api, { body, viewer, readThread, send });
}

export async function postReview(
  api: Api,
  number: number,
  review: NewReview,
  viewer: Viewer,
): Promise<ForgeOutcome> {
  const { commit, body } = review;
  if (!(await clearDraft(api, number, await listReviews(api, number), await viewer()))) {
    return { kind: 'declined', reason: 'this account has an unsent review, which would be sent with it' };
  }
  async function readThread(): Promise<Comment[]> {
    const reviews = sentReviews(await listReviews(api, number), []);
    return reviews.map((sent) => ({ ...sent, createdAt: sent.submittedAt, updatedAt: sent.submittedAt }));
  }
  const comments = review.comments.map(({ line, ...comment }) => ({ ...comment, new_position: line }));
  const data = { event: 'COMMENT', commit_id: commit, body, comments };
  const send = (): Promise<number> => create(api, `pulls/${number}/reviews`, data);
  return { kind: 'done', id: await postOnce(api, { body, viewer, readThread, send }) };
}

/**
 * Sending a review also sends the account's unsent one, so this is false while the operator has one. What an
 * interrupted reply of ours has left is removed.
 */
async function clearDraft(api: Api, number: number, listed: ListedReview[], login: string): Promise<boolean> {
  const draft = listed.find(({ state, user }) => state === 'PENDING' && user?.login === login);
  if (draft === undefined) return true;
  const comments = await readCommentsOf(api, number, draft.id);
  const isOurs = draft.body === '' && comments.every(({ body }) => readMarker(body) !== null);
  if (isOurs) await remove(api, `pulls/${number}/reviews/${draft.id}`);
  return isOurs;
}
