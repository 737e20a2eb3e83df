import type { Forge } from '@agent-loop/core/internal';
import pLimit from 'p-limit';
import { createApi, type GiteaOptions } from './http/api.ts';
import { asRefusal } from './http/failures.ts';
import { once } from './http/once.ts';
import { sendRepeatable } from './http/repeatable.ts';
import { createAccess } from './reads/access.ts';
import { readAttachment } from './reads/attachments.ts';
import { readBranch } from './reads/branch-rules.ts';
import { watchChanges } from './reads/changes.ts';
import { readCheckFailure, readChecks } from './reads/checks.ts';
import { readCommitsBehind } from './reads/commits.ts';
import { createContentsReader } from './reads/contents.ts';
import { createIssueReader, readWasEdited } from './reads/issues.ts';
import { createPullReader, readDiff } from './reads/pulls.ts';
import { createRepositoryReader, readBranchHead } from './reads/repository.ts';
import { createSnapshotReader } from './reads/snapshot.ts';
import { applyEffect } from './writes/apply.ts';
import { addBlockers, createIssue } from './writes/issues.ts';
import { postReview } from './writes/posts.ts';
import { readTokenGaps, requireScopes } from './writes/scopes.ts';

const MAX_SNAPSHOTS_AT_ONCE = 8;

/** One repository on Gitea or Forgejo. Nothing is sent until a method is called. */
export function connectGitea(options: GiteaOptions): Forge {
  const api = createApi(options);
  const repository = createRepositoryReader(api);
  const access = createAccess(api, repository, options.botNames ?? []);
  const lists = {
    ...createContentsReader(api, repository),
    ...createIssueReader(api, access),
    ...createPullReader(api, repository, access),
  };
  const readSnapshot = createSnapshotReader(api, access, lists);
  const snapshots = pLimit(MAX_SNAPSHOTS_AT_ONCE);
  const writes = pLimit(1);
  const mayWrite = once(() => requireScopes(api));

  /** One at a time, and none before the token has shown that it may make them all. */
  function write<Value>(send: () => Promise<Value>): Promise<Value> {
    return writes(() => mayWrite().then(send)).catch((error: unknown) => Promise.reject(asRefusal(error)));
  }

  return {
    name: 'Gitea',
    ...lists,
    ...watchChanges(api, repository),
    repository: async () => (await repository.read()).repository,
    viewer: repository.viewer,
    now: api.now,
    quota: () => null,
    canWrite: access.canWrite,
    branchHead: (branch) => readBranchHead(api, branch),
    isProtected: async (branch) => (await readBranch(api, branch))?.protected ?? false,
    snapshot: (number) => snapshots(readSnapshot, number),
    checks: (commit) => readChecks(api, commit),
    checkLog: async (check) => (await readCheckFailure(api, check)).log,
    checkFailure: (check) => readCheckFailure(api, check),
    commitsBehind: (commit, base) => readCommitsBehind(api, commit, base),
    pullDiff: (number) => readDiff(api, number),
    attachment: (address, maxBytes) => readAttachment(options, address, maxBytes),
    wasEdited: (id) => readWasEdited(api, id),
    tokenGaps: () => readTokenGaps(api),
    apply: (effect) => write(() => applyEffect(api, repository.viewer, effect)),
    createIssue: (issue) => write(async () => createIssue(api, issue, await repository.viewer())),
    linkIssue: (issue, { blockedBy }) => write(() => addBlockers(api, issue, blockedBy)),
    postReview: (pull, review) => write(() => postReview(api, pull, review, repository.viewer)),
    async editPull(number, changes) {
      await write(() => sendRepeatable(api, 'PATCH', `issues/${number}`, changes));
    },
    async requestReview(pull, login) {
      await write(() =>
        sendRepeatable(api, 'POST', `pulls/${pull}/requested_reviewers`, {
          reviewers: [login.replace(/\[bot\]$/, '')],
        }),
      );
    },
  };
}
