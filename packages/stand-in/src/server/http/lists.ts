import { type Json, jsonReply, type Reply } from './exchange.ts';
import type { Call } from './route.ts';

interface Dated {
  id: number;
  createdAt: number;
  updatedAt: number;
}

/** One page, with `Link`. `wrap` is for lists that come inside an object. */
export function page<Item>(
  call: Call,
  items: Item[],
  shape: (repo: Call['repo'], item: Item) => Json,
  wrap: (shaped: Json[]) => unknown = (shaped) => shaped,
): Reply {
  const size = Math.min(Number(call.query.get('per_page')) || 30, 100);
  const current = Number(call.query.get('page')) || 1;
  const last = Math.ceil(items.length / size);
  const targets = {
    ...(current > 1 && { prev: current - 1, first: 1 }),
    ...(current < last && { next: current + 1, last }),
  };
  const link = Object.entries(targets).map(([rel, number]) => `<${pageUrl(call, number)}>; rel="${rel}"`);
  const shaped = items.slice((current - 1) * size, current * size).map((item) => shape(call.repo, item));
  return jsonReply(wrap(shaped), 200, link.length > 0 ? { link: link.join(', ') } : {});
}

/** Applies `since`, `sort` and `direction`, at GitHub's resolution of one second. */
export function ordered<Item extends Dated>(call: Call, items: Item[], usual: 'asc' | 'desc'): Item[] {
  const since = Date.parse(call.query.get('since') ?? '') || 0;
  const field = call.query.get('sort') === 'updated' ? 'updatedAt' : 'createdAt';
  const sign = (call.query.get('direction') ?? usual) === 'asc' ? 1 : -1;
  const second = (item: Item): number => Math.floor(item[field] / 1000);
  return items
    .filter((item) => item.updatedAt >= since)
    .sort((a, b) => sign * (second(a) - second(b) || a.id - b.id));
}

export function inState<Item extends { state: string }>(call: Call, items: Item[]): Item[] {
  const state = call.query.get('state') ?? 'open';
  return items.filter((item) => state === 'all' || item.state === state);
}

/** GitHub's links name the repository by its id. */
function pageUrl(call: Call, number: number): string {
  const query = new URLSearchParams(call.query);
  query.set('page', String(number));
  const path = call.request.path.replace(/^\/repos\/[^/]+\/[^/]+/, `/repositories/${call.repo.id}`);
  return `${call.repo.host.url}${path}?${query}`;
}
