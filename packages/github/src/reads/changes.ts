import type { Changes, Forge } from '@agent-loop/core/internal';
import { parseJson } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { digestOf } from '../http/cache.ts';
import { type Listing, listing, mayHaveMore, type Page, watchPage } from '../http/paging.ts';
import { LATEST_FIRST, pullShape } from './pulls.ts';
import { type RepositoryReader, readBranchHead } from './repository.ts';
import { watchWorkflowRuns } from './run-changes.ts';
import { issueShape, placedCommentShape } from './shapes.ts';
import type { SharedLists } from './shared-lists.ts';

const RUNS_EVERY_MS = 20_000;

const listedSchema = z.object({ number: z.number().nullable(), updatedAt: z.number() });

/** The items of one list that changed last. */
const windowSchema = z.object({
  /** By a digest of the fields that we use. */
  items: z.record(z.string(), listedSchema),
  /** Items that changed at this time or before may lie outside. Null when the window is the whole list. */
  edge: z.number().nullable(),
  /** The whole window is from the present second, so the next item may tie with it and fall outside. */
  isCrowded: z.boolean(),
});

const viewSchema = z.object({
  version: z.literal(1),
  /** Null for a list that the server lacks, or does not sort. */
  windows: z.array(windowSchema.nullable()),
  defaultBranch: z.string(),
  defaultHead: z.string().nullable(),
});

type Listed = z.infer<typeof listedSchema>;
type Window = z.infer<typeof windowSchema>;
type View = z.infer<typeof viewSchema>;

/** Five reads a call, and now and then two for CI. ETags do not tell what moved: any push changes that of every pull request. */
export function watchChanges(
  api: Api,
  repository: RepositoryReader,
  shared: SharedLists,
): Required<Pick<Forge, 'changes' | 'hasNews' | 'changesSince'>> {
  const issue = issueShape.transform((listed) => listed.issue);
  const pull = pullShape(api).transform((listed) => listed.pull);
  let last: View | null = null;

  const { issues, pulls } = api.rest;
  const latest = { ...api.at, ...LATEST_FIRST };
  const readIssues = watchWindow(
    api,
    'issues',
    listing(issues.listForRepo, { ...latest, state: 'all' }, issue),
  );
  const lists = [
    readIssues,
    watchWindow(api, 'comments', listing(issues.listCommentsForRepo, latest, placedCommentShape)),
    watchWindow(api, 'inline comments', listing(pulls.listReviewCommentsForRepo, latest, placedCommentShape)),
  ];
  const readOpenPulls = watchWindow(api, 'pulls', listing(pulls.list, { ...latest, state: 'open' }, pull));
  const readRunChanges = watchWorkflowRuns(api);
  let runsReadAt = -Infinity;
  /** Kept until a call of `changes` has told of them. */
  const rerunPulls = new Set<number>();
  const readWindows = (): Promise<Window | null>[] => lists.map((read) => read());

  /** A new process does not know the default branch yet. A right guess saves it a round trip. */
  async function readDefaultBranch(
    guess: string | undefined,
  ): Promise<Pick<View, 'defaultBranch' | 'defaultHead'>> {
    const [{ defaultBranch }, guessedHead] = await Promise.all([
      repository.known(),
      guess && readBranchHead(api, guess),
    ]);
    if (defaultBranch === guess && guessedHead) return { defaultBranch, defaultHead: guessedHead };
    const defaultHead = await repository.defaultHead();
    return { defaultBranch: (await repository.known()).defaultBranch, defaultHead };
  }

  async function noticeRuns(): Promise<void> {
    if (Math.abs(api.clock.now() - runsReadAt) < RUNS_EVERY_MS) return;
    for (const number of (await readRunChanges()).flatMap(shared.pullsAt)) rerunPulls.add(number);
    runsReadAt = api.clock.now();
  }

  async function readView(reading: Promise<Window | null>[], guess?: string): Promise<View> {
    const [branch, windows] = await Promise.all([readDefaultBranch(guess), Promise.all(reading)]);
    return { version: 1, windows, ...branch };
  }

  return {
    async changes() {
      const [view] = await Promise.all([readView([...readWindows(), readOpenPulls()]), noticeRuns()]);
      const changes = changesBetween(last, view, [...rerunPulls]);
      last = view;
      rerunPulls.clear();
      return changes;
    },
    async hasNews() {
      const [before, present] = [last?.windows[0], await readIssues()];
      return Boolean(
        before && present && Object.keys(present.items).some((digest) => !(digest in before.items)),
      );
    },
    async changesSince(bookmark) {
      const before = viewSchema.safeParse(parseJson(bookmark ?? '')).data ?? null;
      const view = await readView(readWindows(), before?.defaultBranch);
      return { ...changesBetween(before, view), bookmark: JSON.stringify(view) };
    },
  };
}

function watchWindow(api: Api, name: string, list: Listing<Listed>): () => Promise<Window | null> {
  const read = watchPage(list, windowOf);
  return async () => {
    const thisSecond = Math.floor(api.now() / 1000) * 1000;
    const window = await api.ifServed(`latest ${name}`, read);
    return window && { ...window, isCrowded: window.isCrowded && (window.edge ?? 0) >= thisSecond };
  };
}

/** `isCrowded` here says only that the whole window is from one second. */
function windowOf(page: Page<Listed>): Window | null {
  const times = page.items.map(({ updatedAt }) => updatedAt);
  const isSorted = times.every((time, index) => time <= (times[index - 1] ?? time));
  if (mayHaveMore(page) && !isSorted) return null;
  const items: Window['items'] = {};
  for (const listed of page.items) {
    items[digestOf(JSON.stringify(listed))] = { number: listed.number, updatedAt: listed.updatedAt };
  }
  const edge = mayHaveMore(page) ? (times.at(-1) ?? null) : null;
  return { items, edge, isCrowded: edge !== null && edge === times[0] };
}

function changesBetween(before: View | null, after: View, others: number[] = []): Changes {
  if (before === null) return { isUnknown: true, numbers: [], defaultBranchMoved: false };
  const moved = after.windows.flatMap((window, index) => movedBetween(before.windows[index] ?? null, window));
  return {
    isUnknown: after.defaultHead === null || moved.includes(null),
    numbers: [...new Set([...moved, ...others].filter((number) => number !== null))].sort(
      (left, right) => left - right,
    ),
    defaultBranchMoved:
      after.defaultHead !== before.defaultHead || after.defaultBranch !== before.defaultBranch,
  };
}

/** The numbers of what differs, with a null for whatever cannot be told. */
function movedBetween(before: Window | null, after: Window | null): (number | null)[] {
  if (before === null || after === null) return [null];
  const present = Object.entries(after.items);
  const arrived = present.filter(([digest]) => !(digest in before.items));
  // An item that left from above the edge was deleted or closed, not pushed out by newer ones.
  const left = Object.entries(before.items).filter(
    ([digest, { updatedAt }]) => !(digest in after.items) && updatedAt > (after.edge ?? -Infinity),
  );
  const numbers = [...arrived, ...left].map(([, { number }]) => number);
  const isEntirelyNew = after.edge !== null && arrived.length === present.length;
  return isEntirelyNew || before.isCrowded ? [...numbers, null] : numbers;
}
