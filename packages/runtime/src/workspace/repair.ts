// Rebuilds what was deleted or damaged, and keeps what can be kept: first of all, the agent's files.
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DamageError } from '../git/failures.ts';
import { type GitOptions, git, splitOnNul, tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import { type Clone, warn } from './clone.ts';
import { type Fetched, fetchBranches } from './fetch.ts';
import { fetchLfs } from './lfs.ts';
import { findCommit, inMirror, restoreMirror, withMirrorLock } from './mirror.ts';
import { readRecord, updateRecord } from './record.ts';
import { isRealFolder } from './repository-files.ts';
import { inWorktree, putRefs, setUpRepository, type Worktree, type WorktreeFolder } from './worktree.ts';

const UNKNOWN_MIRROR = 'unknown';

/** Tries once more after a repair. Damage that is still there then is this item's trouble. */
export async function repairing<Value>(folder: WorktreeFolder, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    await repairMirror(folder.clone);
    const record = await readRecord(folder);
    if (record !== null) await updateRecord({ ...folder, record }, { mirrorId: UNKNOWN_MIRROR });
    return work();
  }
}

export async function isSound(repository: GitOptions): Promise<boolean> {
  const { exitCode, stderr } = await tryGit(
    ['fsck', '--no-dangling', '--no-reflogs', '--no-progress'],
    repository,
  );
  // Old commits of many a project have a misspelt date or address, which git reads all the same.
  const complaints = stderr.split('\n').filter((line) => /^(error|fatal)/.test(line));
  return (
    exitCode === 0 || (complaints.length > 0 && complaints.every((line) => line.startsWith('error in ')))
  );
}

async function repairMirror(clone: Clone): Promise<void> {
  await withMirrorLock(clone, async () => {
    if (await isSound(inMirror(clone))) return;
    warn(clone, 'mirror-rebuilt', 'the mirror of this clone is damaged, and is being fetched again');
    const damaged = `${clone.mirror}.damaged`;
    await removeAll(damaged);
    await rename(clone.mirror, damaged);
    await restoreMirror(clone);
    await removeAll(damaged);
  });
}

export function putFetchedRefs(tree: Worktree, { tips, tags }: Fetched): Promise<void> {
  const branches = [...tips].map(([branch, tip]): [string, string] => [`refs/remotes/origin/${branch}`, tip]);
  // Tags come too, for builds that ask `git describe`.
  return putRefs(tree, new Map([...branches, ...tags]));
}

/**
 * Fits a worktree to a mirror that was made anew. A commit that was never pushed is gone with the old one,
 * and its changes become uncommitted ones. False when `origin` no longer has any commit that it rests on.
 */
export async function reattach(tree: Worktree): Promise<boolean> {
  const { clone, record } = tree;
  const fetched = await fetchBranches(clone, record.branches ?? []);
  const known = [record.tip, record.start?.commit ?? record.base, record.base, ...record.fetched];
  const found = await Promise.all(known.map((commit) => findCommit(clone, commit)));
  const tip = found.slice(0, 3).find(Boolean);
  if (tip === undefined) return false;
  await fetchLfs(clone, [tip]);
  if (await isRealFolder(tree.workdir)) {
    await setUpRepository(tree);
    if (tip !== record.tip || !(await isSound(inWorktree(tree)))) await forgetRepository(tree);
    await putFetchedRefs(tree, fetched);
  }
  await updateRecord(tree, {
    tip,
    base: tip === record.tip && found.includes(record.base) ? record.base : tip,
    fetched: record.fetched.filter((commit) => found.includes(commit)),
    resettingTo: record.resettingTo === record.tip ? tip : null,
    mirrorId: clone.mirrorId,
  });
  return true;
}

async function forgetRepository(tree: Worktree): Promise<void> {
  const names = ['HEAD', 'index', 'objects', 'refs', 'packed-refs', 'logs', 'MERGE_HEAD'];
  await Promise.all(names.map((name) => removeAll(join(tree.gitFolder, name))));
  await setUpRepository(tree);
}

/** Where `.git` went together with most files, they were deleted by accident: they come back. */
export async function restoreIfEmptied(tree: Worktree): Promise<boolean> {
  const count = async (...flags: string[]): Promise<number> =>
    splitOnNul(await git(['ls-files', '-z', ...flags], inWorktree(tree))).length;
  if ((await count('--deleted')) * 2 <= (await count())) return false;
  // It fails for each file that is there, and leaves that file alone.
  await tryGit(['checkout-index', '--all', '--quiet', '--index'], inWorktree(tree));
  return true;
}
