import { NO_COMMIT } from '../git/bare-repository.ts';
import { changedFiles, commitsBetween, mergedTree } from '../git/history.ts';
import { commitTree } from '../git/write-commits.ts';
import { invalid, Refusal } from '../refusal.ts';
import type { User } from '../users.ts';
import { moveBranch, recordForkPush } from './branches.ts';
import { addIssue, closeMentionedIssues, type NewIssue, setState } from './issues.ts';
import type { MergeMethod, PullRecord } from './records.ts';
import type { RepoState } from './repo-state.ts';

export interface NewPull extends NewIssue {
  branch: string;
  base: string;
  draft?: boolean;
  /** The head of a branch that lives in the author's fork. */
  forkHead?: string;
}

export function addPull(repo: RepoState, author: User, pull: NewPull): PullRecord {
  const { branch, base } = pull;
  const head = pull.forkHead ?? repo.branches.get(branch);
  const baseCommit = repo.branches.get(base);
  if (head === undefined) throw invalid(`head ${branch} is not a branch`);
  if (baseCommit === undefined) throw invalid(`base ${base} is not a branch`);
  const isFork = pull.forkHead !== undefined;
  const isTwin = (other: PullRecord): boolean =>
    other.state === 'open' && !other.isFork && other.branch === branch && other.base === base;
  if (!isFork && repo.pulls().some(isTwin)) {
    throw invalid(`A pull request already exists for ${repo.owner}:${branch}.`);
  }
  if (!repo.seededParents.has(head) && commitsBetween(repo.git, baseCommit, head).length === 0) {
    throw invalid(`No commits between ${base} and ${branch}`);
  }
  const record: PullRecord = Object.assign(addIssue(repo, author, pull), {
    branch,
    base,
    head,
    baseCommit,
    isFork,
    isDraft: pull.draft ?? false,
    merge: null,
    reviews: [],
    requestedReviewers: [],
    inlineComments: [],
    isHeadLagging: false,
    unknownMergeableReads: 0,
  });
  repo.git.setRef(`refs/pull/${record.number}/head`, head);
  if (isFork) recordForkPush(repo, record, NO_COMMIT, head);
  repo.events.emit('pull-opened', record);
  return record;
}

export function canMerge(repo: RepoState, pull: PullRecord): boolean {
  const base = repo.branches.get(pull.base);
  if (base === undefined) return false;
  return repo.seededParents.get(pull.head) === base || mergedTree(repo.git, base, pull.head) !== null;
}

export function sizeOf(
  repo: RepoState,
  pull: PullRecord,
): { commits: number; files: number; additions: number; deletions: number } {
  if (repo.seededParents.has(pull.head)) return { commits: 1, files: 1, additions: 1, deletions: 0 };
  const files = changedFiles(repo.git, pull.baseCommit, pull.head);
  return {
    commits: commitsBetween(repo.git, pull.baseCommit, pull.head).length,
    files: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}

/** A real merge. A rebase lands as one commit, as a squash does. */
export function mergePull(
  repo: RepoState,
  pull: PullRecord,
  request: { author: User; method: MergeMethod; expectedHead?: string },
): string {
  const { author, method } = request;
  if (pull.state !== 'open') throw new Refusal(405, 'Pull Request is not mergeable');
  if (pull.isDraft) throw new Refusal(405, 'Pull Request is still a draft');
  if (!repo.settings.mergeMethods.includes(method)) {
    throw new Refusal(405, `The ${method} method is not allowed on this repository.`);
  }
  const head = pull.isFork ? pull.head : (repo.branches.get(pull.branch) ?? pull.head);
  if ((request.expectedHead ?? head) !== head) {
    throw new Refusal(409, 'Head branch was modified. Review and try the merge again.');
  }
  const base = repo.branches.get(pull.base);
  const tree = base === undefined ? null : mergedTree(repo.git, base, head);
  if (base === undefined || tree === null) throw new Refusal(405, 'Pull Request is not mergeable');

  const commit = commitTree(repo.git, {
    tree,
    parents: method === 'merge' ? [base, head] : [base],
    message: `${pull.title} (#${pull.number})\n`,
    by: { login: author.login, time: repo.now() },
  });
  setState(repo, pull, 'closed');
  pull.merge = { commit, by: author, at: repo.now() };
  if (pull.base === repo.settings.defaultBranch) closeMentionedIssues(repo, pull.body);
  moveBranch(repo, { branch: pull.base, after: commit, author, kind: 'pr_merge' });
  if (repo.settings.deleteBranchOnMerge && !pull.isFork) {
    moveBranch(repo, { branch: pull.branch, after: NO_COMMIT, author });
  }
  repo.events.emit('merge', pull);
  return commit;
}
