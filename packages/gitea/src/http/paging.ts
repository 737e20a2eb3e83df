// Pages go by number: a `Link` header is built from the server's `ROOT_URL`, which need not be the way to reach it.
import { OutsideCallError } from '@agent-loop/core/internal';
import { hasStatus } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, parseReply, type Query } from './api.ts';

/** The server may cap it lower. */
const PAGE_SIZE = 50;

export interface Listing<Item> {
  path: string;
  query?: Query;
  item: z.ZodType<Item>;
  /** For an answer shaped `{ [field]: [...] }`. */
  field?: string;
}

export interface Page<Item> {
  items: Item[];
  /** Of the whole list, if the server says. */
  total: number | null;
}

export async function readPage<Item>(
  api: Api,
  { path, query, item, field }: Listing<Item>,
  page = 1,
): Promise<Page<Item>> {
  const reply = await api.read(path, { limit: PAGE_SIZE, page, ...query });
  // An empty list may come as null.
  const list = z.array(item).nullable();
  const shape = field === undefined ? list : z.object({ [field]: list }).transform((answer) => answer[field]);
  const total = Number(reply.headers['x-total-count']);
  return {
    items: parseReply<Item[] | null | undefined>(reply, shape) ?? [],
    total: Number.isInteger(total) ? total : null,
  };
}

/**
 * The whole list, or at least `enough` of it, or an error. `keyOf` tells an item that moved to a later page from a
 * new one. A short page proves nothing: it may be capped, or lack what the token may not see.
 */
export async function readAll<Item>(
  api: Api,
  listing: Listing<Item> & { keyOf(item: NoInfer<Item>): string | number; enough?: number },
): Promise<Item[]> {
  const found = new Map<string | number, Item>();
  function incomplete(why: string): OutsideCallError {
    const message = `Gitea's list of ${listing.path} cannot be read to its end, as ${why}: try again later`;
    return new OutsideCallError(message, 'transient');
  }

  for (let page = 1; ; page++) {
    const { items, total } = await readPage(api, listing, page).catch((error: unknown) => {
      // Only the first page can say that there is no such list.
      throw page > 1 && hasStatus(error, 403, 404)
        ? incomplete(`a later page answered ${error.status}`)
        : error;
    });
    const sizeBefore = found.size;
    for (const item of items) found.set(listing.keyOf(item), item);
    const wanted = Math.min(total ?? Infinity, listing.enough ?? Infinity);
    if (items.length === 0 || found.size >= wanted) return [...found.values()];
    if (found.size === sizeBefore) throw incomplete('its pages do not advance');
  }
}
