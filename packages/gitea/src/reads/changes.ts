import { type Changes, type Forge, hashText } from '@agent-loop/core/internal';
import { parseJson, text } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api, Query } from '../http/api.ts';
import { type Page, readPage } from '../http/paging.ts';
import { type RepositoryReader, readBranchHead } from './repository.ts';
import { issueShape, pullShape, rawComment } from './shapes.ts';

/** Times are whole seconds and are stamped before they are stored, so each look overlaps the last. */
const OVERLAP_MS = 5000;
/** Listing a pull request is costly for the server. These only show a push in the same second as another change. */
const LATEST_PULLS = 5;

const viewSchema = z.object({
  version: z.literal(1),
  /** Where the next look starts. */
  since: z.number(),
  /** Digests of what this look has seen. */
  seen: z.array(z.string()),
  defaultBranch: z.string(),
  defaultHead: z.string().nullable(),
});

type View = z.infer<typeof viewSchema>;

interface Item {
  number: number;
  updatedAt: number;
  isPull?: boolean;
}

const listedIssue = issueShape.transform(({ issue, isPull }) => ({ ...issue, isPull }));
const listedPull = pullShape.transform(({ pull }) => pull);
const listedComment = rawComment.extend({ issue_url: text, pull_request_url: text }).transform((raw) => ({
  ...raw,
  number: Number(/\d+$/.exec(raw.pull_request_url || raw.issue_url)?.[0]),
  updatedAt: raw.updated_at ?? raw.created_at,
}));

/** Three reads a call while nothing happens, and five at most. There are no ETags, so the lists are asked only for what is new. */
export function watchChanges(
  api: Api,
  repository: RepositoryReader,
): Required<Pick<Forge, 'changes' | 'changesSince'>> {
  let last: View | null = null;

  async function look(before: View | null): Promise<{ changes: Changes; view: View }> {
    // This goes first also because a first answer sets the forge's clock.
    const { defaultBranch } = (await (before?.defaultHead ? repository.recent() : repository.read()))
      .repository;
    const next = Math.floor((api.now() - OVERLAP_MS) / 1000) * 1000;
    const since = Math.min(before?.since ?? next, next);
    const recent = { since: new Date(since).toISOString() };
    const list = (path: string, query: Query, item: z.ZodType<Item>): Promise<Page<Item>> =>
      readPage(api, { path, query, item });
    const [defaultHead, issues, comments] = await Promise.all([
      readBranchHead(api, defaultBranch),
      list('issues', { state: 'all', ...recent }, listedIssue),
      list('issues/comments', recent, listedComment),
    ]);
    const latest = { state: 'open', sort: 'recentupdate', limit: LATEST_PULLS };
    const pulls = issues.items.some(({ isPull }) => isPull)
      ? (await list('pulls', latest, listedPull)).items
      : [];

    const items = [...issues.items, ...comments.items, ...pulls].filter(
      ({ updatedAt }) => updatedAt >= since,
    );
    const numberOf = new Map(items.map((item) => [hashText(JSON.stringify(item)), item.number]));
    const view: View = { version: 1, since: next, seen: [...numberOf.keys()], defaultBranch, defaultHead };
    if (before === null)
      return { view, changes: { isUnknown: true, numbers: [], defaultBranchMoved: false } };

    for (const digest of before.seen) numberOf.delete(digest);
    const numbers = [...new Set(numberOf.values())];
    const isCut = [issues, comments].some(({ items, total }) => items.length < (total ?? Infinity));
    const changes = {
      isUnknown: isCut || defaultHead === null || numbers.some(Number.isNaN),
      numbers: numbers.filter(Number.isInteger).sort((left, right) => left - right),
      defaultBranchMoved: defaultHead !== before.defaultHead || defaultBranch !== before.defaultBranch,
    };
    return { view, changes };
  }

  return {
    async changes() {
      const { changes, view } = await look(last);
      last = view;
      return changes;
    },
    async changesSince(bookmark) {
      const { changes, view } = await look(viewSchema.safeParse(parseJson(bookmark ?? '')).data ?? null);
      return { ...changes, bookmark: JSON.stringify(view) };
    },
  };
}
