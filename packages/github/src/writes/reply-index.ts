import type { InlineComment } from '@agent-loop/core/internal';
import type { Api } from '../http/api.ts';
import { listing, readPage } from '../http/paging.ts';
import { readInlineComments } from '../reads/pulls.ts';
import { inlineCommentShape } from '../reads/shapes.ts';

const NEWEST = { sort: 'created', direction: 'desc', per_page: 20 } as const;
/** An old comment may have been edited or deleted since, so a longer pause ends in a whole reading. */
const MAX_PAUSE_MS = 30_000;

/** A pull request's inline comments, for a row of replies: read whole for the first, then only the newest. */
export function createReplyIndex(api: Api): (number: number) => Promise<InlineComment[]> {
  let last: { number: number; at: number; comments: Map<number, InlineComment> } | undefined;

  async function readNewest(
    number: number,
    known: Map<number, InlineComment>,
  ): Promise<InlineComment[] | null> {
    const list = listing(
      api.rest.pulls.listReviewComments,
      { ...api.at, pull_number: number, ...NEWEST },
      inlineCommentShape,
    );
    const { items, hasNext } = await readPage(list);
    if (!hasNext && items.length < NEWEST.per_page) return items;
    const [newest = 0, oldest = 0] = [items[0]?.id, items.at(-1)?.id];
    if (newest <= oldest || !known.has(oldest)) return null;
    return [...[...known.values()].filter(({ id }) => id < oldest), ...items];
  }

  return async (number) => {
    const known = last?.number === number && api.clock.now() - last.at < MAX_PAUSE_MS ? last.comments : null;
    const comments = (known && (await readNewest(number, known))) ?? (await readInlineComments(api, number));
    last = {
      number,
      at: api.clock.now(),
      comments: new Map(comments.map((comment) => [comment.id, comment])),
    };
    return comments;
  };
}
