import {
  type Comment,
  type ForgeEffect,
  RefusalError,
  readMarker,
  withMarker,
} from '@agent-loop/core/internal';
import { createOnce, hasStatus, matcherOf, postsBy } from '@agent-loop/rest';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { orAbsent, parsed } from '../http/reply.ts';
import { readComments } from '../reads/issues.ts';
import { readInlineComments } from '../reads/pulls.ts';
import { commentShape } from '../reads/shapes.ts';
import { createReplyIndex } from './reply-index.ts';

/** A post that GitHub took this often, and that is gone each time, will not show. */
const MAX_SENDINGS = 3;
const SENDINGS_COUNT_FOR_MS = 3_600_000;

const createdShape = z.object({ id: z.number() });

type Post = Extract<ForgeEffect, { type: 'comment' | 'reply' }>;

export interface Poster {
  /** Resolves to the comment's id. */
  post(effect: Post): Promise<number>;
  /** For a comment that we deleted ourselves. */
  forget(id: number): void;
}

export function createPoster(api: Api, viewer: () => Promise<string | null>): Poster {
  const { rest, at } = api;
  const readReplies = createReplyIndex(api);
  const sent = new LRUCache<string, { id: number; count: number; at: number }>({ max: 1000 });

  async function send(effect: Post): Promise<number> {
    const { number, body } = effect;
    const request =
      effect.type === 'comment'
        ? rest.issues.createComment({ ...at, issue_number: number, body })
        : rest.pulls.createReplyForReviewComment({
            ...at,
            pull_number: number,
            comment_id: effect.thread,
            body,
          });
    return (await parsed(request, createdShape)).id;
  }

  async function findOwn(
    effect: Post,
    isIt: (comment: Comment) => boolean,
    readInline: typeof readReplies,
  ): Promise<number | undefined> {
    const [login, comments] = await Promise.all([
      viewer(),
      effect.type === 'comment'
        ? readComments(api, effect.number)
        : readInline(effect.number).then((all) => all.filter(({ inReplyTo }) => inReplyTo === effect.thread)),
    ]);
    return postsBy(login, comments).find(isIt)?.id;
  }

  function sendOnce(effect: Post, isIt: (comment: Comment) => boolean): Promise<number> {
    return createOnce(
      api,
      () => send(effect),
      () => findOwn(effect, isIt, (number) => readInlineComments(api, number)),
    );
  }

  async function postMarked(effect: Post, markerId: string): Promise<number> {
    const isIt = matcherOf(effect.body, api.now());
    api.stopSharing();
    const stored = await findOwn(effect, isIt, readReplies);
    if (stored !== undefined) return stored;

    const key = `${effect.number} ${effect.type === 'reply' ? effect.thread : ''} ${markerId}`;
    const last = sent.get(key);
    const earlier = last && api.clock.now() - last.at < SENDINGS_COUNT_FOR_MS ? last : undefined;
    if (earlier && (await isUnlisted(effect, earlier.id, isIt))) return earlier.id;
    if (earlier?.count === MAX_SENDINGS) {
      const words = `GitHub took a post on #${effect.number} ${MAX_SENDINGS} times, and does not show it`;
      throw new RefusalError(words, 'see whether a person or an app removes it');
    }
    const id = await sendOnce(effect, isIt);
    sent.set(key, { id, count: (earlier?.count ?? 0) + 1, at: api.clock.now() });
    return id;
  }

  /** A list can lag behind what it lists. */
  async function isUnlisted(
    { type }: Post,
    id: number,
    isIt: (comment: Comment) => boolean,
  ): Promise<boolean> {
    const read = type === 'comment' ? rest.issues.getComment : rest.pulls.getReviewComment;
    const comment = await orAbsent(parsed(read({ ...at, comment_id: id }), commentShape));
    return comment !== null && isIt(comment);
  }

  function post(effect: Post): Promise<number> {
    const markerId = readMarker(effect.body)?.marker?.id;
    if (markerId !== undefined) return postMarked(effect, markerId);
    return sendOnce(effect, matcherOf(effect.body, api.now()));
  }

  /** An account has one review under way at most, and a reply is a review. The marker still says what it answers. */
  async function replyAsComment({ number, thread, body }: Extract<Post, { type: 'reply' }>): Promise<number> {
    const message =
      'GitHub takes no reply in a thread while your review is unsent, so the answer is a comment; submit or discard that review';
    api.reporter.report({ level: 'warning', event: 'unsent-review', number, message });
    const { html_url: url } = await parsed(
      rest.pulls.getReviewComment({ ...at, comment_id: thread }),
      z.object({ html_url: z.string() }),
    );
    const marked = readMarker(body);
    const text = `${marked?.text ?? body}\n\nThis answers [a thread](${url}), which takes no reply while this account has an unsent review.`;
    return post({ type: 'comment', number, body: marked?.marker ? withMarker(text, marked.marker) : text });
  }

  return {
    async post(effect) {
      try {
        return await post(effect);
      } catch (error) {
        if (effect.type === 'reply' && hasStatus(error, 422) && /pending review/i.test(error.reason))
          return replyAsComment(effect);
        throw error;
      }
    },
    forget(id) {
      for (const [key, post] of [...sent]) if (post.id === id) sent.delete(key);
    },
  };
}
