import type { Pull } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { PAGE_SIZE, watch, watchPage } from '../http/paging.ts';
import { parseReply } from '../http/reply.ts';
import { RAW } from '../http/transport.ts';
import type { WorkflowRun } from './check-shapes.ts';
import { workflowRunListing } from './checks.ts';
import { followGrowingList } from './growing-list.ts';
import { issueListing, type ListedIssue } from './issues.ts';
import { type Push, pushListing } from './pushes.ts';
import { refShape } from './repository.ts';

/** With fewer open pull requests, a list of the whole repository's costs more than it saves. */
const MANY_PULLS = 20;
const PULLS_FOR_A_PAGE = 20;
const MAX_PAGES = 20;

/**
 * Where many pull requests are open, one list answers for all of them what would else be a request for each.
 * Every answer revalidates its list, which costs no quota. Undefined means: ask for this one alone.
 */
export interface SharedLists {
  noteOpenPulls(pulls: Pull[]): void;
  noteOpenIssues(listed: ListedIssue[]): void;
  /** The open pull requests with this head, as last listed. */
  pullsAt(commit: string): number[];
  branchHead(branch: string): Promise<string | undefined>;
  pushesTo(branch: string): Promise<Push[] | undefined>;
  workflowRuns(commit: string, pushedAt: number): Promise<WorkflowRun[] | undefined>;
  issue(number: number): Promise<ListedIssue | undefined>;
}

export function createSharedLists(api: Api): SharedLists {
  let heads: [commit: string, number: number][] = [];
  let issuePages = new Map<number, number>();
  const maxPages = (): number => Math.min(Math.ceil(heads.length / PULLS_FOR_A_PAGE), MAX_PAGES);
  const readPushes = followGrowingList(api, pushListing(api), maxPages);
  const readRuns = followGrowingList(api, workflowRunListing(api), maxPages);
  const readIssuePage = oneReaderEach((page: number) =>
    watchPage(issueListing(api, { state: 'open', ...(page > 1 && { page }) }), ({ items }) => items),
  );
  const readBranches = oneReaderEach((prefix: string) =>
    watch(
      () => api.rest.git.listMatchingRefs({ ...api.at, ref: `heads/${prefix}`, ...RAW }),
      (reply) => new Map(parseReply(reply, z.array(refShape)).map(({ ref, object }) => [ref, object.sha])),
    ),
  );

  async function ifWorthIt<Value>(name: string, read: () => Promise<Value>): Promise<Value | undefined> {
    return heads.length < MANY_PULLS
      ? undefined
      : ((await api.ifServed(`shared ${name}`, read)) ?? undefined);
  }

  return {
    noteOpenPulls(pulls) {
      heads = pulls.map(({ head, number }) => [head, number]);
    },
    noteOpenIssues(listed) {
      issuePages = new Map(
        listed.map(({ issue }, index) => [issue.number, Math.floor(index / PAGE_SIZE) + 1]),
      );
    },
    pullsAt: (commit) => heads.filter(([head]) => head === commit).map(([, number]) => number),

    async branchHead(branch) {
      // Branches that a tool makes differ from their first digit on.
      const prefix = /^\D+(?=\d)/.exec(branch)?.[0].replace(/\/$/, '');
      if (!prefix) return undefined;
      return (await ifWorthIt('branches', () => readBranches(prefix)))?.get(`refs/heads/${branch}`);
    },
    async pushesTo(branch) {
      const listed = [...((await ifWorthIt('pushes', readPushes))?.items.values() ?? [])];
      const pushes = listed.filter(({ ref, id }) => id !== 0 && ref === `refs/heads/${branch}`);
      return pushes.length > 0 ? pushes : undefined;
    },
    async workflowRuns(commit, pushedAt) {
      const stretch = await ifWorthIt('workflow runs', readRuns);
      const listed = [...(stretch?.items.values() ?? [])];
      const reachesBack =
        stretch?.isWhole || listed.some(({ created_at }) => (created_at ?? Infinity) < pushedAt);
      return reachesBack ? listed.filter(({ head_sha }) => head_sha === commit) : undefined;
    },
    async issue(number) {
      const page = issuePages.get(number);
      const listed = page === undefined ? undefined : await ifWorthIt('issues', () => readIssuePage(page));
      return structuredClone(listed?.find(({ issue }) => issue.number === number));
    },
  };
}

function oneReaderEach<Key, Value>(create: (key: Key) => () => Promise<Value>): (key: Key) => Promise<Value> {
  const readers = new Map<Key, () => Promise<Value>>();
  return (key) => {
    const read = readers.get(key) ?? create(key);
    readers.set(key, read);
    return read();
  };
}
