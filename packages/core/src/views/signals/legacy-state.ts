// The state files of protocol 0.2's scripts, as our cursors. Each function throws on damaged state.
import * as z from 'zod';
import type { PollCursor } from './poll.ts';
import type { WatchCursor } from './watch-cursor.ts';

const lastId = z.number().nullable().default(null);

const pollStateSchema = z.preprocess(
  (state) => (typeof state === 'number' ? { comments: state } : state),
  z.object({
    comments: lastId,
    reviews: lastId,
    reviewComments: lastId,
    ciFailedKey: z.string().nullish(),
    head: z.object({ sha: z.string(), seenAt: z.number() }).nullish(),
    localCiDown: z.boolean().nullish(),
  }),
);

const watchStateSchema = z.record(
  z.string().regex(/^[1-9]\d*$/),
  z.preprocess(
    (entry) => (typeof entry === 'string' ? { sha: entry } : entry),
    z.object({
      sha: z.string(),
      lastComment: lastId,
      lastReviewComment: lastId,
      ci: z.record(z.string(), z.string()).nullable().catch(null),
    }),
  ),
);

export function pollCursorFromLegacy(json: unknown): PollCursor {
  const state = pollStateSchema.parse(json);
  const through = { comment: state.comments, review: state.reviews, inline: state.reviewComments };
  return {
    seen: { keys: [], through },
    failures: state.ciFailedKey ?? null,
    head: state.head ?? null,
    isLocalCiDown: state.localCiDown === true,
  };
}

export function watchCursorFromLegacy(json: unknown, now: number): WatchCursor {
  const cursor: WatchCursor = {};
  for (const [number, entry] of Object.entries(watchStateSchema.parse(json))) {
    const through = { comment: entry.lastComment, review: null, inline: entry.lastReviewComment };
    cursor[number] = { head: entry.sha, seen: { keys: [], through }, toldAt: now, finished: entry.ci };
  }
  return cursor;
}
