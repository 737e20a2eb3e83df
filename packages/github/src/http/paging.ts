import { OutsideCallError } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, parseReply, type Query } from './api.ts';
import { HttpError, type Reply } from './reply.ts';

const PAGE_SIZE = 100;

export interface Listing<Item> {
  path: string;
  query?: Query;
  item: z.ZodType<Item>;
  /** Tells an item that moved to a later page from a new one. */
  keyOf(item: NoInfer<Item>): string | number;
  /** For an answer shaped `{ total_count, [field]: [...] }`. */
  field?: string;
}

interface Page<Item> {
  items: Item[];
  total: number | null;
  /** As the server wrote it. */
  next: string | null;
}

export const byId = (item: { id: number }): number => item.id;
export const byNumber = (item: { number: number }): number => item.number;

export interface FirstPage<Item> {
  items: Item[];
  mayHaveMore: boolean;
}

export async function readFirstPage<Item>(
  api: Api,
  listing: Omit<Listing<Item>, 'keyOf'>,
): Promise<FirstPage<Item>> {
  return firstPageOf(await api.read(firstUrl(api, listing)), listing);
}

/** For a page that is read on every tick: it is parsed and digested again only when it has changed. */
export function watchFirstPage<Item, Digest>(
  api: Api,
  listing: Omit<Listing<Item>, 'keyOf'>,
  digest: (page: FirstPage<Item>) => Digest,
): () => Promise<Digest> {
  let last: { version: string; digest: Digest } | undefined;
  return async () => {
    const reply = await api.read(firstUrl(api, listing));
    const { etag, link } = reply.headers;
    const version = `${etag} ${link}`;
    if (etag === undefined || last?.version !== version)
      last = { version, digest: digest(firstPageOf(reply, listing)) };
    return last.digest;
  };
}

function firstPageOf<Item>(reply: Reply, listing: Omit<Listing<Item>, 'keyOf'>): FirstPage<Item> {
  const { items, next } = parsePage(reply, listing);
  return { items, mayHaveMore: next !== null || items.length >= PAGE_SIZE };
}

/** The whole list, or an error. Only the first page can fail with an `HttpError` that means "absent". */
export async function readAll<Item>(api: Api, listing: Listing<Item>): Promise<Item[]> {
  const found = new Map<string | number, Item>();
  const visited = new Set<string>();
  let url = firstUrl(api, listing);
  let fullSize = PAGE_SIZE;
  let total: number | null = null;

  for (;;) {
    visited.add(url);
    const reply = await (visited.size === 1 ? api.read(url) : readLaterPage(api, url, listing.path));
    const page = parsePage(reply, listing);
    const sizeBefore = found.size;
    for (const item of page.items) found.set(listing.keyOf(item), item);
    const hasGrown = found.size > sizeBefore;
    total ??= page.total;

    if (page.next !== null) {
      fullSize = page.items.length;
      url = followable(page.next, url, listing.path);
      if (visited.has(url) || !hasGrown) throw incomplete(listing.path, 'its pages do not advance');
    } else if (hasGrown && page.items.length === fullSize) {
      // An ETag does not cover the Link header: a full last page stays 304 when one more item arrives.
      url = withPage(url, visited.size + 1);
    } else {
      break;
    }
  }
  if (total !== null && found.size < total)
    throw incomplete(listing.path, `it gave ${found.size} of ${total}`);
  return [...found.values()];
}

function firstUrl(api: Api, { path, query }: Pick<Listing<unknown>, 'path' | 'query'>): string {
  return api.urlOf(path, { ...query, per_page: PAGE_SIZE });
}

async function readLaterPage(api: Api, url: string, path: string): Promise<Reply> {
  try {
    return await api.read(url);
  } catch (error) {
    const isRefusal = error instanceof HttpError && error.failure === 'refused';
    throw isRefusal ? incomplete(path, `a later page answered ${error.status}`) : error;
  }
}

const anyObject = z.record(z.string(), z.unknown());

function parsePage<Item>(reply: Reply, { path, item, field }: Omit<Listing<Item>, 'keyOf'>): Page<Item> {
  const next = /<([^<>]*)>\s*;\s*rel="?next\b/.exec(reply.headers.link ?? '')?.[1] ?? null;
  if (field === undefined) return { items: parseReply(reply, z.array(item), path), total: null, next };
  const wrapped = anyObject
    .transform((answer) => ({ items: answer[field], total: answer.total_count }))
    .pipe(z.object({ items: z.array(item), total: z.number().nullable().catch(null) }));
  return { ...parseReply(reply, wrapped, path), next };
}

/** The token goes with every request, so a link to another origin is never followed. */
function followable(link: string, current: string, path: string): string {
  const url = URL.canParse(link, current) ? new URL(link, current) : null;
  if (url?.origin !== new URL(current).origin) throw incomplete(path, 'its next page is on another server');
  // Octokit reads a bare `:name` in an address as a variable; this encodes the colon.
  url.search = url.searchParams.toString();
  return url.href;
}

function withPage(current: string, page: number): string {
  const url = new URL(current);
  url.searchParams.set('page', String(page));
  return url.href;
}

function incomplete(path: string, why: string): OutsideCallError {
  return new OutsideCallError(
    `GitHub's list of ${path} cannot be read to its end, as ${why}: try again later`,
    'transient',
  );
}
