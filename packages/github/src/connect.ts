import { type Forge, UsageError } from '@agent-loop/core/internal';
import pLimit from 'p-limit';
import { createApi } from './http/api.ts';
import type { TransportOptions } from './http/transport.ts';
import { watchChanges } from './reads/changes.ts';
import { readCheckLog, readChecks } from './reads/checks.ts';
import { createContentsReader } from './reads/contents.ts';
import {
  readIssue,
  readIssues,
  readLabels,
  readOpenBlockers,
  readOpenMilestones,
  readState,
} from './reads/issues.ts';
import { readPull, readPulls, readPullsFrom, readRecentlyClosedPulls } from './reads/pulls.ts';
import { createRepositoryReader, readBranchHead, readCommitsBehind } from './reads/repository.ts';
import { readSnapshot, readThreadsOnly } from './reads/snapshot.ts';
import { isRepoName } from './remote.ts';
import { applyEffect } from './writes/apply.ts';

/** Bounds memory, and keeps a snapshot's reads close in time when many are asked for at once. */
const MAX_SNAPSHOTS_AT_ONCE = 8;

export interface GitHubOptions extends TransportOptions {
  /** `owner/repo`. */
  repo: string;
}

/** One repository on GitHub, over REST. Nothing is sent until a method is called. */
export function connectGitHub(options: GitHubOptions): Forge {
  if (!isRepoName(options.repo)) {
    throw new UsageError(
      `${JSON.stringify(options.repo)} is not a repository's name: write it as OWNER/REPO`,
    );
  }
  const api = createApi(options);
  const repository = createRepositoryReader(api);
  const contents = createContentsReader(api, repository);
  const snapshots = pLimit(MAX_SNAPSHOTS_AT_ONCE);
  const writes = pLimit(1);

  return {
    repository: repository.read,
    viewer: repository.viewer,
    now: api.now,
    quota: api.quota,
    ...watchChanges(api, repository),

    ...contents,
    branchHead: (branch) => readBranchHead(api, branch),
    labels: () => readLabels(api),
    openMilestones: () => readOpenMilestones(api),

    openIssues: () => readIssues(api, { state: 'open' }),
    closedIssuesLabelled: (label) => readIssues(api, { state: 'closed', labels: label }),
    issue: (number) => readIssue(api, number),
    stateOf: (number) => readState(api, number),
    openBlockers: (issue) => readOpenBlockers(api, issue),

    openPulls: () => readPulls(api, { state: 'open' }),
    recentlyClosedPulls: () => readRecentlyClosedPulls(api),
    pullsFrom: async (branch) => readPullsFrom(api, (await repository.known()).name, branch),
    pull: async (number) => (await readPull(api, number))?.pull ?? null,
    snapshot: (number, scope) =>
      scope === 'threads'
        ? snapshots(readThreadsOnly, api, number)
        : snapshots(readSnapshot, api, number, contents.hasWorkflows),
    checks: async (commit) => (await readChecks(api, commit))?.checks ?? null,
    checkLog: (check) => readCheckLog(api, check),
    commitsBehind: (commit, base) => readCommitsBehind(api, commit, base),

    apply: (effect) => writes(applyEffect, api, repository, effect),
  };
}
