import * as z from 'zod';
import type { Post } from '../../rules/protocol/post.ts';

/**
 * Which posts have been delivered. Keys, not a highest id: an edit changes a key, and an inline comment
 * gets its id while it is still a draft.
 */
export const seenSchema = z.object({
  keys: z.array(z.string()),
  /** Protocol 0.2's cursors, until the first run. Null counts every post of that list as seen. */
  through: z
    .object({ comment: z.number().nullable(), review: z.number().nullable(), inline: z.number().nullable() })
    .optional(),
});

export type Seen = z.infer<typeof seenSchema>;

export function seenAll(posts: readonly Post[]): Seen {
  return { keys: posts.map((post) => post.key) };
}

/** With no record, nothing is new. */
export function unseen(posts: readonly Post[], seen: Seen | null): Post[] {
  if (seen === null) return [];
  const { through } = seen;
  if (through) return posts.filter(({ id, place }) => place !== 'issue' && id > (through[place] ?? Infinity));
  const keys = new Set(seen.keys);
  return posts.filter((post) => !keys.has(post.key));
}

/** Our own records and notices speak for no role, and are addressed to nobody. */
export function isBookkeeping(post: Post): boolean {
  return (
    post.kind === 'claim' ||
    (post.role === null && post.kind !== 'operator' && post.kind !== 'acknowledgement')
  );
}
