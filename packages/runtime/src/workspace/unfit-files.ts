// What must not go into a commit. Each answer tells the agent what to do about it.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { git, splitOnNul, tryGit } from '../git/git.ts';
import type { Change } from '../git/status.ts';
import { unlessMissing } from '../state/files.ts';
import { untouchedConflicts } from './conflicts.ts';
import { hasLfs } from './lfs.ts';
import { type Staged, unstage } from './staging.ts';
import { GITLINK, submoduleAt, submodulesIn } from './submodules.ts';
import { inWorktree, type Worktree } from './worktree.ts';

const MB = 1024 * 1024;
const MAX_FILE_MB = 50;
const MAX_TOTAL_MB = 100;
const MAX_NAMED = 10;

/** Before git has read any of the files, which for a huge one takes long. */
export async function unfitToStage(tree: Worktree, changes: readonly Change[]): Promise<string | null> {
  const pathsOf = (test: (change: Change) => boolean): string[] =>
    changes.filter(test).map(({ path }) => path);
  const untouched = await untouchedConflicts(tree, changes);
  if (untouched.length > 0) {
    return `Conflicts that git cannot mark are left in: ${list(untouched)}. Write the version that you want to each file (\`git show :2:FILE\` prints this branch's, and \`:3:\` the other side's), or delete it.`;
  }
  const nested = pathsOf(({ kind, path }) => kind === 'untracked' && path.endsWith('/'));
  const submodules = nested.length > 0 ? await submodulesIn(tree) : new Map();
  const strays = nested.filter((path) => !submodules.has(path.slice(0, -1)));
  if (strays.length > 0) return nestedRepositories(strays);
  const edited = pathsOf(({ hasEditsInside }) => hasEditsInside);
  if (edited.length > 0) return changedSubmodules(edited);
  // What the agent has staged itself is judged afterwards, against the parents.
  const unstaged = pathsOf(({ isUnstaged }) => isUnstaged);
  return tooLarge(tree, unstaged);
}

export async function unfitToCommit(tree: Worktree, staged: readonly Staged[]): Promise<string | null> {
  const links = staged.filter(({ mode }) => mode === GITLINK);
  const submodules = links.length > 0 ? await submodulesIn(tree) : new Map();
  const strays = links.filter(({ path }) => !submodules.has(path));
  if (strays.length > 0) {
    // Or the link would hide the files, even once their repository is gone.
    await unstage(tree, strays);
    return nestedRepositories(strays.map(({ path }) => path));
  }
  for (const { path, object } of links) {
    const args = ['for-each-ref', '--count=1', '--contains', object, 'refs/remotes'];
    if ((await tryGit(args, inWorktree(submoduleAt(tree, path)))).stdout === '')
      return changedSubmodules([path]);
  }
  const present = staged.filter(({ mode }) => mode !== '000000').map(({ path }) => path);
  return tooLarge(tree, present);
}

function nestedRepositories(paths: string[]): string {
  return `A git repository of its own is in: ${list(paths)}. Git would commit a link to it, and none of its files. Delete the .git folder there to have the files committed, or move the whole folder away.`;
}

function changedSubmodules(paths: string[]): string {
  return `A submodule has changes that its own repository lacks: ${list(paths)}. They cannot be a part of this pull request, so undo them, and say in your summary what is needed there.`;
}

async function tooLarge(tree: Worktree, paths: readonly string[]): Promise<string | null> {
  const sized = await Promise.all(
    paths.map(async (path) => ({
      path,
      mb: ((await unlessMissing(lstat(join(tree.workdir, path))))?.size ?? 0) / MB,
    })),
  );
  const total = (files: typeof sized): number => files.reduce((sum, { mb }) => sum + mb, 0);
  if (total(sized) <= MAX_FILE_MB) return null;
  const inLfs = await lfsFiles(tree, paths);
  const files = sized.filter(({ path }) => !inLfs.has(path)).sort((left, right) => right.mb - left.mb);
  const named = (some: typeof sized): string =>
    list(some.map(({ path, mb }) => `${path} (${Math.ceil(mb)} MB)`));
  const advice = 'Delete what is not a part of the change.';
  const over = files.filter(({ mb }) => mb > MAX_FILE_MB);
  if (over.length > 0)
    return `Too large to commit: ${named(over)}. The limit is ${MAX_FILE_MB} MB a file. ${advice}`;
  if (total(files) <= MAX_TOTAL_MB) return null;
  return `The changed files are over the limit of ${MAX_TOTAL_MB} MB a commit: ${named(files)}. ${advice}`;
}

async function lfsFiles(tree: Worktree, paths: readonly string[]): Promise<Set<string>> {
  if (!hasLfs(tree.clone)) return new Set();
  const args = ['check-attr', '-z', '--stdin', 'filter'];
  const fields = splitOnNul(await git(args, inWorktree(tree, paths.join('\0'))));
  return new Set(fields.filter((_, index) => index % 3 === 0 && fields[index + 2] === 'lfs'));
}

function list(items: readonly string[]): string {
  const more = items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : '';
  return items.slice(0, MAX_NAMED).join(', ') + more;
}
