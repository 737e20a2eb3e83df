import type { Author, Forge } from '@agent-loop/core/internal';
import { checkRepoName } from '@agent-loop/rest';
import pLimit from 'p-limit';
import { createApi } from './http/api.ts';
import type { TransportOptions } from './http/transport.ts';
import { createAccessReader } from './reads/access.ts';
import { readAttachment } from './reads/attachments.ts';
import { readIsProtected } from './reads/branch-rules.ts';
import { watchChanges } from './reads/changes.ts';
import { readChecks } from './reads/checks.ts';
import { createContentsReader } from './reads/contents.ts';
import {
  issuesAmong,
  readIssue,
  readLabels,
  readListedIssues,
  readOpenBlockers,
  readOpenMilestones,
  readState,
  readWasEdited,
} from './reads/issues.ts';
import { readCheckFailure, readCheckLog } from './reads/jobs.ts';
import { readPull, readPullDiff, readPulls, readPullsFrom, readRecentlyClosedPulls } from './reads/pulls.ts';
import { createRepositoryReader, readBranchHead, readCommitsBehind } from './reads/repository.ts';
import { createSharedLists } from './reads/shared-lists.ts';
import { createSnapshotReader, readThreadsOnly } from './reads/snapshot.ts';
import { readTokenGaps } from './reads/token-gaps.ts';
import { createApplier } from './writes/apply.ts';
import { createIssue, linkIssue } from './writes/issues.ts';
import { editPull } from './writes/pulls.ts';
import { sortingRefusals } from './writes/refusals.ts';
import { postReview, requestReview } from './writes/reviews.ts';
import { createThreadResolver } from './writes/threads.ts';

/** Bounds memory, and keeps a snapshot's reads close in time when many are asked for at once. */
const MAX_SNAPSHOTS_AT_ONCE = 8;

export interface GitHubOptions extends TransportOptions {
  /** `owner/repo`. */
  repo: string;
}

/** One repository on GitHub, over REST. Nothing is sent until a method is called. */
export function connectGitHub(options: GitHubOptions): Forge {
  checkRepoName(options.repo);
  const api = createApi(options);
  const repository = createRepositoryReader(api);
  const contents = createContentsReader(api, repository);
  const access = createAccessReader(api, repository);
  const lists = createSharedLists(api);
  const readSnapshot = createSnapshotReader(api, lists, access, contents.hasWorkflows);
  const apply = createApplier(api, repository);
  const resolveThread = createThreadResolver(api);
  const snapshots = pLimit(MAX_SNAPSHOTS_AT_ONCE);
  const writes = pLimit(1);
  const write = <Value>(send: () => Promise<Value>): Promise<Value> => sortingRefusals(writes(send));

  async function withMembers<Item extends { author: Author }>(items: Item[]): Promise<Item[]> {
    await access.revealMembers(items);
    return items;
  }

  return {
    name: 'GitHub',
    repository: repository.read,
    viewer: repository.viewer,
    tokenGaps: () => readTokenGaps(api, repository, options.token),
    canWrite: access.canWrite,
    now: api.now,
    quota: api.quota,
    ...watchChanges(api, repository, lists),

    ...contents,
    branchHead: (branch) => readBranchHead(api, branch),
    isProtected: (branch) => readIsProtected(api, branch),
    labels: () => readLabels(api),
    openMilestones: () => readOpenMilestones(api),

    async openIssues() {
      const listed = await readListedIssues(api, { state: 'open' });
      lists.noteOpenIssues(listed);
      return withMembers(issuesAmong(listed));
    },
    closedIssuesLabelled: async (labels) =>
      withMembers(issuesAmong(await readListedIssues(api, { state: 'closed', labels }))),
    async issue(number) {
      const found = await readIssue(api, number);
      if (found) await access.revealMembers([found.issue, ...found.comments]);
      return found;
    },
    wasEdited: (comment) => readWasEdited(api, comment),
    attachment: (url, maxBytes) => readAttachment(options, url, maxBytes),
    stateOf: (number) => readState(api, number),
    openBlockers: (issue) => readOpenBlockers(api, issue),

    async openPulls() {
      const pulls = await readPulls(api, { state: 'open' });
      lists.noteOpenPulls(pulls);
      return withMembers(pulls);
    },
    recentlyClosedPulls: async () => withMembers(await readRecentlyClosedPulls(api)),
    pullsFrom: async (branch) =>
      withMembers(await readPullsFrom(api, (await repository.known()).name, branch)),
    async pull(number) {
      const found = await readPull(api, number);
      if (found) await access.revealMembers([found.pull]);
      return found?.pull ?? null;
    },
    snapshot: (number, scope) =>
      scope === 'threads' ? snapshots(readThreadsOnly, api, access, number) : snapshots(readSnapshot, number),
    pullDiff: (number) => readPullDiff(api, number),
    checks: async (commit) => (await readChecks(api, commit))?.checks ?? null,
    checkLog: (check) => readCheckLog(api, check),
    checkFailure: (check) => readCheckFailure(api, check),
    commitsBehind: (commit, base) => readCommitsBehind(api, commit, base),

    apply: (effect) => writes(apply, effect),
    editPull: (number, text) => write(() => editPull(api, number, text)),
    createIssue: (issue) => write(async () => createIssue(api, await repository.viewer(), issue)),
    linkIssue: (issue, links) => write(() => linkIssue(api, issue, links)),
    postReview: (pull, review) => write(async () => postReview(api, await repository.viewer(), pull, review)),
    requestReview: (pull, login) => write(() => requestReview(api, pull, login)),
    resolveThread: (pull, thread) => writes(resolveThread, pull, thread),
  };
}
