import { OutsideCallError } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api } from './api.ts';
import type { Octokit } from './octokit.ts';
import { decoded, HttpError, parseReply, type Reply } from './reply.ts';
import { RAW } from './transport.ts';

export const PAGE_SIZE = 100;

/** One of Octokit's typed endpoints. */
type Endpoint = ((parameters: never) => Promise<Reply>) & Pick<Octokit['request'], 'endpoint'>;

export interface Listing<Item> {
  endpoint: Endpoint;
  parameters: object;
  item: z.ZodType<Item>;
  /** For an answer shaped `{ total_count, [field]: [...] }`. */
  field?: string;
}

export interface Page<Item> {
  items: Item[];
  total: number | null;
  hasNext: boolean;
}

/** A list that the server gave only a part of. */
export class IncompleteList extends OutsideCallError {
  constructor({ endpoint, parameters }: Listing<unknown>, why: string) {
    const { pathname } = new URL(
      endpoint.endpoint({ ...parameters, url: endpoint.endpoint.DEFAULTS.url ?? '' }).url,
    );
    super(`GitHub's list ${pathname} cannot be read to its end, as ${why}: try again later`, 'transient');
  }
}

export function listing<List extends Endpoint, Item>(
  endpoint: List,
  parameters: NonNullable<Parameters<List>[0]>,
  item: z.ZodType<Item>,
  field?: string,
): Listing<Item> {
  return { endpoint, parameters: { per_page: PAGE_SIZE, ...(parameters as object) }, item, field };
}

export function mayHaveMore({ items, hasNext }: Page<unknown>): boolean {
  return hasNext || items.length >= PAGE_SIZE;
}

export async function readPage<Item>(list: Listing<Item>): Promise<Page<Item>> {
  return pageOf(await list.endpoint(list.parameters as never), list);
}

/** For what is read on every tick: it is decoded and digested again only when it has changed. */
export function watch<Digest>(
  readRaw: () => Promise<Reply>,
  digest: (reply: Reply) => Digest,
): () => Promise<Digest> {
  let last: { version: string; digest: Digest } | undefined;
  return async () => {
    const reply = await readRaw();
    const { etag, link } = reply.headers;
    const version = `${etag} ${link}`;
    if (etag === undefined || last?.version !== version) last = { version, digest: digest(decoded(reply)) };
    return last.digest;
  };
}

export function watchPage<Item, Digest>(
  list: Listing<Item>,
  digest: (page: Page<Item>) => Digest,
): () => Promise<Digest> {
  return watch(
    () => list.endpoint({ ...list.parameters, ...RAW } as never),
    (reply) => digest(pageOf(reply, list)),
  );
}

/** The pages that `Link` headers lead to. */
export async function* pagesOf<Item>(
  api: Api,
  list: Listing<Item>,
  page?: number,
): AsyncGenerator<Page<Item>> {
  const route = list.endpoint as Octokit['rest']['issues']['list'];
  for await (const reply of api.octokit.paginate.iterator(route, {
    ...list.parameters,
    ...(page && { page }),
  })) {
    // Octokit makes up an empty page, which has no address, in place of a 409.
    if (!reply.url) throw new IncompleteList(list, 'a page answered 409');
    yield pageOf(reply, list);
  }
}

/**
 * The whole list, or an error. Only the first page can fail with an `HttpError` that means "absent". `keyOf`
 * tells an item that moved to a later page from a new one.
 */
export async function readAll<Item>(
  api: Api,
  list: Listing<Item>,
  keyOf: (item: NoInfer<Item>) => string | number,
): Promise<Item[]> {
  const found = new Map<string | number, Item>();
  let [count, fullSize, total] = [0, PAGE_SIZE, 0];
  try {
    // An ETag does not cover the Link header: a full last page stays 304 when one more item arrives.
    for (let endsFull = true; endsFull; ) {
      for await (const page of pagesOf(api, list, count > 0 ? count + 1 : undefined)) {
        const sizeBefore = found.size;
        for (const item of page.items) found.set(keyOf(item), item);
        const hasGrown = found.size > sizeBefore;
        if (count++ === 0) total = page.total ?? 0;
        if (page.hasNext && !hasGrown) throw new IncompleteList(list, 'its pages do not advance');
        if (page.hasNext) fullSize = page.items.length;
        endsFull = hasGrown && page.items.length === fullSize;
      }
    }
  } catch (error) {
    const isLaterRefusal = count > 0 && error instanceof HttpError && error.failure === 'refused';
    throw isLaterRefusal ? new IncompleteList(list, `a later page answered ${error.status}`) : error;
  }
  if (found.size < total) throw new IncompleteList(list, `it gave ${found.size} of ${total}`);
  return [...found.values()];
}

/** Octokit's paging unwraps most lists that come in an object, and leaves `total_count` on the array. */
function pageOf<Item>(reply: Reply, { item, field = '' }: Listing<Item>): Page<Item> {
  const answer = reply.data as Record<string, unknown>;
  const items = parseReply({ ...reply, data: Array.isArray(answer) ? answer : answer[field] }, z.array(item));
  const total = typeof answer.total_count === 'number' ? answer.total_count : null;
  return { items, total, hasNext: /rel="next"/.test(reply.headers.link ?? '') };
}
