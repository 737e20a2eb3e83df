import { NO_COMMIT } from '../git/bare-repository.ts';
import { mergeBase } from '../git/history.ts';
import { found } from '../refusal.ts';
import type { User } from '../users.ts';
import { closeMentionedIssues, setState } from './issues.ts';
import type { PullRecord, PushRecord } from './records.ts';
import type { RepoState } from './repo-state.ts';

interface Move {
  branch: string;
  after: string;
  author: User;
  kind?: PushRecord['kind'];
}

/** Takes in what real `git push` commands did. A path remote knows no user, so they are the operator's. */
export function noticePushes(repo: RepoState): void {
  for (const { ref, after } of repo.git.takePushes()) {
    if (!ref.startsWith('refs/heads/')) continue;
    recordMove(repo, { branch: ref.slice('refs/heads/'.length), after, author: repo.host.users.named() });
  }
}

export function moveBranch(repo: RepoState, move: Move): void {
  repo.git.setRef(`refs/heads/${move.branch}`, move.after);
  recordMove(repo, move);
}

export function movePullHead(repo: RepoState, pull: PullRecord, head: string): void {
  if (pull.head === head) return;
  if (pull.isFork) recordForkPush(repo, pull, pull.head, head);
  pull.head = head;
  pull.baseCommit = repo.branches.get(pull.base) ?? pull.baseCommit;
  pull.updatedAt = repo.now();
  repo.git.setRef(`refs/pull/${pull.number}/head`, head);
  repo.events.emit('pull-head', pull);
}

export function recordForkPush(repo: RepoState, pull: PullRecord, before: string, after: string): void {
  const { branch, author } = pull;
  const kind = kindOfMove(repo, before, after);
  repo.forkPushes.push({ id: repo.host.nextId(), branch, before, after, kind, author, at: repo.now() });
}

function recordMove(repo: RepoState, move: Move): void {
  const { branch, after, author } = move;
  const before = repo.branches.get(branch) ?? NO_COMMIT;
  const kind = move.kind ?? kindOfMove(repo, before, after);
  const push = { id: repo.host.nextId(), branch, before, after, kind, author, at: repo.now() };
  repo.pushes.push(push);
  if (after === NO_COMMIT) repo.branches.delete(branch);
  else repo.branches.set(branch, after);

  for (const pull of repo.pulls()) {
    if (pull.state !== 'open' || pull.isFork || pull.branch !== branch) continue;
    if (after === NO_COMMIT) setState(repo, pull, 'closed');
    else if (!pull.isHeadLagging) movePullHead(repo, pull, after);
  }
  if (branch === repo.settings.defaultBranch && (kind === 'push' || kind === 'pr_merge')) {
    closeMentionedIssues(repo, repo.git.ask('log', '--format=%B', `${before}..${after}`) ?? '');
  }
  repo.events.emit('push', push);
}

function kindOfMove(repo: RepoState, before: string, after: string): PushRecord['kind'] {
  if (before === NO_COMMIT) return 'branch_creation';
  if (after === NO_COMMIT) return 'branch_deletion';
  return mergeBase(repo.git, before, after) === before ? 'push' : 'force_push';
}

/** Open pull requests and the branch's protection follow it. */
export function renameBranch(repo: RepoState, from: string, to: string): void {
  const author = repo.host.users.named();
  moveBranch(repo, { branch: to, after: found(repo.branches.get(from)), author });
  for (const pull of repo.pulls()) if (pull.state === 'open' && pull.base === from) pull.base = to;
  const protection = repo.protections.get(from);
  if (protection) repo.protections.set(to, protection).delete(from);
  if (repo.settings.defaultBranch === from) {
    repo.settings.defaultBranch = to;
    repo.git.run(['symbolic-ref', 'HEAD', `refs/heads/${to}`]);
  }
  moveBranch(repo, { branch: from, after: NO_COMMIT, author });
}
