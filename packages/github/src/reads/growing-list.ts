import type { Api } from '../http/api.ts';
import { type Listing, mayHaveMore, type Page, pagesOf, watchPage } from '../http/paging.ts';

const MAX_ITEMS = 5000;

/** The newest items of a list, with no gap among them. */
export interface Stretch<Item> {
  items: Map<number, Item>;
  /** True when the list has no older item. */
  isWhole: boolean;
}

/**
 * For a list that is newest first and grows only at its top. Its pages are read once, and from then on the
 * first page alone shows that nothing is missing.
 */
export function followGrowingList<Item extends { id: number }>(
  api: Api,
  list: Listing<Item>,
  maxPages: () => number,
): () => Promise<Stretch<Item>> {
  const readTop = watchPage(list, (page) => page);
  let last: { top: Page<Item>; stretch: Promise<Stretch<Item>> } | undefined;

  async function extend(top: Page<Item>, known: Stretch<Item> | undefined): Promise<Stretch<Item>> {
    const entries = top.items.map((item) => [item.id, item] as const);
    if (!mayHaveMore(top)) return { items: new Map(entries), isWhole: true };
    if (known && known.items.size < MAX_ITEMS && known.items.has(top.items.at(-1)?.id ?? -1))
      return { ...known, items: new Map([...known.items, ...entries]) };
    const stretch = { items: new Map<number, Item>(), isWhole: false };
    let count = 0;
    for await (const page of pagesOf(api, list)) {
      for (const item of page.items) stretch.items.set(item.id, item);
      stretch.isWhole = !page.hasNext && (!mayHaveMore(page) || stretch.items.size === page.total);
      if (++count >= maxPages()) break;
    }
    return stretch;
  }

  return async () => {
    const top = await readTop();
    if (last?.top !== top) {
      const stretch = Promise.resolve(last?.stretch).then((known) => extend(top, known));
      last = { top, stretch };
      stretch.catch(() => {
        last = undefined;
      });
    }
    return last.stretch;
  };
}
