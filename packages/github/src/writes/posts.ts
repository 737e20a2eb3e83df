import { type Comment, type ForgeEffect, hashText, readMarker } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, parseReply } from '../http/api.ts';
import { readComments } from '../reads/issues.ts';
import { readInlineComments } from '../reads/pulls.ts';
import { createOnce } from './create-once.ts';

/** Covers timestamps in whole seconds and the skew that the forge's clock tolerates. */
const CLOCK_SLACK_MS = 5000;

const createdShape = z.object({ id: z.number() });

type Post = Extract<ForgeEffect, { type: 'comment' | 'reply' }>;

/** Resolves to the comment's id. */
export async function post(api: Api, effect: Post, viewer: () => Promise<string | null>): Promise<number> {
  const { number, body } = effect;
  const path =
    effect.type === 'reply'
      ? `pulls/${number}/comments/${effect.thread}/replies`
      : `issues/${number}/comments`;
  const markerId = readMarker(body)?.marker?.id;
  const startedAt = api.now();

  /** Without a marker, the same words may rightly have been posted before. */
  function isThisPost(comment: Comment): boolean {
    if (markerId !== undefined) return readMarker(comment.body)?.marker?.id === markerId;
    return comment.createdAt >= startedAt - CLOCK_SLACK_MS && hashText(comment.body) === hashText(body);
  }

  async function find(): Promise<number | undefined> {
    const [login, comments] = await Promise.all([viewer(), readThread(api, effect)]);
    // Anybody can copy a marker, so only our own comments count. A token that is no user posts as a bot.
    const own = comments.filter(({ author }) => (login === null ? author?.isBot : author?.login === login));
    return own.find(isThisPost)?.id;
  }

  api.stopSharing();
  const stored = markerId === undefined ? undefined : await find();
  const create = async (): Promise<number> =>
    parseReply(await api.write('POST', path, { body }), createdShape, path).id;
  return stored ?? createOnce(api, create, find);
}

async function readThread(api: Api, effect: Post): Promise<Comment[]> {
  if (effect.type === 'comment') return readComments(api, effect.number);
  const comments = await readInlineComments(api, effect.number);
  return comments.filter(({ inReplyTo }) => inReplyTo === effect.thread);
}
