import { writeCommits } from '../git/write-commits.ts';
import { found } from '../refusal.ts';
import { moveBranch } from './branches.ts';
import { addIssue, type NewIssue } from './issues.ts';
import { addPull } from './pulls.ts';
import type { RepoState } from './repo-state.ts';

export interface Seed {
  issues?: number;
  /** Each adds one file of one line, on a branch `seeded-N`. */
  pulls?: number;
  /** What differs for the issue or pull request that gets this number. */
  describe?(number: number): Partial<NewIssue> & { branch?: string };
}

/** Thousands of items in about a second. Issues get the lower numbers. */
export function seed(repo: RepoState, wish: Seed): { issues: number[]; pulls: number[] } {
  const author = repo.host.users.named();
  const issues = nextNumbers(repo, wish.issues ?? 0);
  for (const number of issues)
    addIssue(repo, author, { title: `Issue ${number}`, ...wish.describe?.(number) });

  const base = repo.settings.defaultBranch;
  const parent = found(repo.branches.get(base));
  const pulls = nextNumbers(repo, wish.pulls ?? 0);
  const by = { login: author.login, time: repo.now() };
  const heads = writeCommits(
    repo.git,
    pulls.map((number) => ({
      parent,
      by,
      message: `Change ${number}`,
      files: { [`seeded-${number}.txt`]: `${number}\n` },
    })),
  );
  for (const [index, number] of pulls.entries()) {
    const head = found(heads[index]);
    const pull = { title: `Change ${number}`, branch: `seeded-${number}`, base, ...wish.describe?.(number) };
    repo.seededParents.set(head, parent);
    moveBranch(repo, { branch: pull.branch, after: head, author });
    addPull(repo, author, pull);
  }
  return { issues, pulls };
}

function nextNumbers(repo: RepoState, count: number): number[] {
  return Array.from({ length: count }, (_, index) => repo.items.length + 1 + index);
}
