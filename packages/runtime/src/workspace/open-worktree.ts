import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { makePrivateFolder, removeAll } from '../state/files.ts';
import { warn } from './clone.ts';
import { copyFiles } from './copy-files.ts';
import { fetchBranches } from './fetch.ts';
import { install, noteInstalledFiles } from './install.ts';
import { finishReset, restoreMerge } from './leftovers.ts';
import { endOrphan } from './orphans.ts';
import { readRecord, updateRecord, writeRecord } from './record.ts';
import { putFetchedRefs, reattach, restoreIfEmptied } from './repair.ts';
import { exists, isRealFolder, putFile, putFolder } from './repository-files.ts';
import { moveHead, reclaim, type Worktree, type WorktreeFolder } from './worktree.ts';

export interface OpenWorktree extends Worktree {
  /** Its files were gone, and are now those of its last commit. */
  wasLost?: boolean;
}

const NO_FILES = { installed: [], byproducts: [], fingerprints: [], untrackedBeforeInstall: null };

/** Null when there is none. Whatever a crash cut off is finished first. */
export async function openWorktree(
  folder: WorktreeFolder,
  leftovers: 'keep' | 'discard',
): Promise<OpenWorktree | null> {
  const [tree, isThere, hasRepository] = await Promise.all([
    recorded(folder),
    isRealFolder(folder.workdir),
    isRealFolder(folder.gitFolder),
    endOrphan(folder.clone, folder.workdir),
  ]);
  if (tree === null || !isThere || !(await fitsMirror(tree))) return null;
  await reclaim(tree);
  await noteInstalledFiles(tree);
  await finishReset(tree, leftovers);
  if (!hasRepository) await putFetchedRefs(tree, await fetchBranches(tree.clone, tree.record.branches ?? []));
  const wasLost = !hasRepository && (await restoreIfEmptied(tree));
  if (leftovers === 'keep') await restoreMerge(tree);
  return { ...tree, wasLost };
}

async function recorded(folder: WorktreeFolder): Promise<Worktree | null> {
  const record = await readRecord(folder);
  return record && { ...folder, record };
}

async function fitsMirror(tree: Worktree): Promise<boolean> {
  const { mirrorId = tree.clone.mirrorId } = tree.record;
  return mirrorId === tree.clone.mirrorId || reattach(tree);
}

/** An empty worktree, whose files `finishReset` writes. */
export async function createWorktree(
  folder: WorktreeFolder,
  known: Pick<Worktree['record'], 'tip' | 'base' | 'fetched'>,
  leftovers: 'keep' | 'discard',
): Promise<Worktree> {
  const { clone, workdir } = folder;
  if (leftovers === 'keep' && (await isRealFolder(workdir))) {
    const aside = `${workdir}.found-${Date.now()}`;
    await rename(workdir, aside);
    warn(clone, 'worktree-set-aside', `a worktree that we have no record of was moved to ${aside}`);
  }
  const record = { ...known, ...NO_FILES, copied: [], resettingTo: known.tip, wasRefused: false };
  const tree: Worktree = { ...folder, record };
  await writeRecord(tree);
  await makeFolder(tree);
  return tree;
}

async function makeFolder(tree: Worktree): Promise<void> {
  await removeAll(tree.workdir);
  await makePrivateFolder(tree.clone.worktreeRoot);
  // The root may be inside the user's checkout, whose status must not change.
  const ignoreFile = join(tree.clone.worktreeRoot, '.gitignore');
  if (!(await exists(ignoreFile))) await putFile(ignoreFile, '*\n');
  await putFolder(tree.gitFolder);
  await moveHead(tree, tree.record.tip);
  await reclaim(tree);
}

/** Makes a deleted worktree again, as it was at its last commit. */
export async function rebuildWorktree(folder: WorktreeFolder): Promise<OpenWorktree | null> {
  const tree = await recorded(folder);
  if (tree === null || (await exists(folder.workdir)) || !(await fitsMirror(tree))) return null;
  warn(tree.clone, 'worktree-rebuilt', `the worktree ${tree.workdir} was deleted, and is being made again`);
  const { tip, copied, branches = [], lastInstall } = tree.record;
  await updateRecord(tree, { ...NO_FILES, resettingTo: tip });
  await makeFolder(tree);
  await putFetchedRefs(tree, await fetchBranches(tree.clone, branches));
  await finishReset(tree, 'keep');
  await restoreMerge(tree);
  await copyFiles(tree, copied);
  if (lastInstall) await install(tree, { ...lastInstall, workdir: tree.workdir });
  return { ...tree, wasLost: true };
}
