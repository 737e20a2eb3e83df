// A marker's hash has no key, and anyone with write access can edit our comments. So what code acts on is
// taken only from a post that the forge shows as never edited.
import type * as z from 'zod';
import { hashText } from '../protocol/marker.ts';
import { isUnedited, type Post } from '../protocol/post.ts';

/** The value with its own hash, since a marker's covers only the text. */
export function sealed(value: unknown): { value: unknown; seal: string } {
  return { value, seal: hashText(JSON.stringify(value)) };
}

/** What `sealed` put into this field of the marker. Null unless it is all as it was posted. */
export function unsealed<Value>(post: Post, field: string, schema: z.ZodType<Value>): Value | null {
  const { value = null, seal } = (post.marker?.[field] ?? {}) as Partial<ReturnType<typeof sealed>>;
  if (seal === undefined) return null;
  return isUnedited(post) && seal === sealed(value).seal ? (schema.safeParse(value).data ?? null) : null;
}
