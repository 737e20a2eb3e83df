import type { Changes } from '@agent-loop/core/internal';
import type * as z from 'zod';
import type { Api, Query } from '../http/api.ts';
import { digestOf } from '../http/cache.ts';
import { readFirstPage } from '../http/paging.ts';
import { LATEST_FIRST, pullShape } from './pulls.ts';
import type { RepositoryReader } from './repository.ts';
import { issueShape, placedCommentShape } from './shapes.ts';

interface Listed {
  number: number | null;
  updatedAt: number;
}

/** The items of one list that changed last, by a digest of the fields that we use. */
interface Window {
  items: Map<string, Listed>;
  /** Items that changed at this time or before may lie outside. Null when the window is the whole list. */
  edge: number | null;
}

interface View {
  /** Null for a list that the server lacks, or does not sort. */
  windows: (Window | null)[];
  defaultHead: string | null;
}

/** Five reads a call. ETags do not tell what moved: any push changes that of every pull request. */
export function watchChanges(api: Api, repository: RepositoryReader): () => Promise<Changes> {
  const issue = issueShape.transform((listed) => listed.issue);
  const pull = pullShape(api).transform((listed) => listed.pull);
  let last: View | null = null;

  return async () => {
    const [defaultHead, ...windows] = await Promise.all([
      repository.defaultHead(),
      readWindow(api, 'issues', { state: 'all' }, issue),
      readWindow(api, 'pulls', { state: 'open' }, pull),
      readWindow(api, 'issues/comments', {}, placedCommentShape),
      readWindow(api, 'pulls/comments', {}, placedCommentShape),
    ]);
    const before = last;
    last = { windows, defaultHead };
    if (before === null) return { isUnknown: true, numbers: [], defaultBranchMoved: false };

    const moved = windows.flatMap((window, index) => movedBetween(before.windows[index] ?? null, window));
    return {
      isUnknown: defaultHead === null || moved.includes(null),
      numbers: [...new Set(moved.filter((number) => number !== null))].sort((left, right) => left - right),
      defaultBranchMoved: defaultHead !== before.defaultHead,
    };
  };
}

async function readWindow(
  api: Api,
  path: string,
  filter: Query,
  item: z.ZodType<Listed>,
): Promise<Window | null> {
  const query = { ...filter, ...LATEST_FIRST };
  const page = await api.ifServed(`latest ${path}`, () => readFirstPage(api, { path, query, item }));
  if (page === null) return null;
  const times = page.items.map(({ updatedAt }) => updatedAt);
  const isSorted = times.every((time, index) => time <= (times[index - 1] ?? time));
  if (page.mayHaveMore && !isSorted) return null;
  const items = new Map<string, Listed>();
  for (const listed of page.items) {
    items.set(digestOf(JSON.stringify(listed)), { number: listed.number, updatedAt: listed.updatedAt });
  }
  return { items, edge: page.mayHaveMore ? Math.min(...times) : null };
}

/** The numbers of what differs, with a null for whatever cannot be told. */
function movedBetween(before: Window | null, after: Window | null): (number | null)[] {
  if (before === null || after === null) return [null];
  const arrived = [...after.items].filter(([digest]) => !before.items.has(digest));
  // An item that left from above the edge was deleted or closed, not pushed out by newer ones.
  const left = [...before.items].filter(
    ([digest, { updatedAt }]) => !after.items.has(digest) && updatedAt > (after.edge ?? -Infinity),
  );
  const numbers = [...arrived, ...left].map(([, { number }]) => number);
  const isEntirelyNew = after.edge !== null && arrived.length === after.items.size;
  return isEntirelyNew ? [...numbers, null] : numbers;
}
