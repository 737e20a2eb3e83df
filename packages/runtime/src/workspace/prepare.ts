import { rename } from 'node:fs/promises';
import type { WorktreeOutcome, WorktreeRequest } from '@agent-loop/core/internal';
import { git, tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import type { Clone } from './clone.ts';
import { copyFiles } from './copy-files.ts';
import { fetchBranches, fetchCommit } from './fetch.ts';
import { copyOfHooks } from './hooks.ts';
import { carryOver, findLeftovers, finishReset, mergeIn } from './leftovers.ts';
import { fetchLfs, warnOfMissingLfs } from './lfs.ts';
import { findCommit, inMirror, isInAny } from './mirror.ts';
import { createWorktree, openWorktree, rebuildWorktree } from './open-worktree.ts';
import { deleteRecord, readRecord, updateRecord } from './record.ts';
import { putFetchedRefs } from './repair.ts';
import { exists, isRealFolder } from './repository-files.ts';
import { inWorktree, type Worktree, type WorktreeFolder } from './worktree.ts';

const MAX_FETCHED = 8;

export async function prepare(folder: WorktreeFolder, request: WorktreeRequest): Promise<WorktreeOutcome> {
  const { clone, workdir } = folder;
  const { branches } = request;
  const refs = await fetchBranches(clone, branches);
  const { tips } = refs;
  const wanted = await wantedCommit(clone, request, tips);
  const { merge, mergeAt } = request;
  const toMerge =
    merge === undefined ? null : await wantedCommit(clone, { branches: [merge], commit: mergeAt }, tips);
  if (wanted === undefined || toMerge === undefined) return { kind: 'missing' };
  if (request.alsoFetch) await fetchCommit(clone, request.alsoFetch);
  if (!request.isUnpushed) await fetchLfs(clone, toMerge ? [wanted, toMerge] : [wanted]);

  const fetched = [...new Set([wanted, ...tips.values()])];
  const branch = request.isUnpushed ? undefined : branches.find((name) => tips.has(name));
  const start = branch === undefined ? undefined : { branch, commit: wanted };
  const source = { branches, mirrorId: clone.mirrorId };
  const clean = { ...source, tip: wanted, base: wanted, start, fetched, merged: undefined };
  const opened = (await openWorktree(folder, request.leftovers)) ?? (await rebuildUnpushed(folder, request));
  const tree = opened ?? (await createWorktree(folder, clean, request.leftovers));
  await putFetchedRefs(tree, refs);

  const leftovers = opened && request.leftovers === 'keep' ? await findLeftovers(tree, fetched) : null;
  let conflicts: string[] = [];
  if (leftovers === null || leftovers.kind === 'none') {
    await updateRecord(tree, { ...clean, resettingTo: wanted, wasRefused: false });
    await finishReset(tree, request.leftovers);
  } else {
    const known = [...new Set([...fetched, ...tree.record.fetched])].slice(0, MAX_FETCHED);
    await updateRecord(tree, { ...source, fetched: known });
    conflicts = leftovers.kind === 'work' ? await carryOver(tree, leftovers, wanted) : leftovers.conflicts;
    // Unfinished work has not taken the branch in, so a push must not take it for granted.
    if (leftovers.kind === 'work') await updateRecord(tree, { start });
  }
  // Git holds one merge at a time. The next turn gets the other.
  const canMerge = conflicts.length === 0 && leftovers?.kind !== 'unfinished';
  if (toMerge && canMerge) conflicts = await mergeIn(tree, toMerge);
  if (toMerge && mergeAt && conflicts.length === 0) await updateRecord(tree, { merged: toMerge });
  await copyFiles(tree, request.copyFiles);
  if (opened === null) await warnOfMissingLfs(tree);
  return { kind: 'ready', workdir, start: wanted, conflicts };
}

/** The mirror still has the unpushed commits of a worktree that was deleted. */
async function rebuildUnpushed(
  folder: WorktreeFolder,
  { leftovers }: WorktreeRequest,
): Promise<Worktree | null> {
  const record = leftovers === 'keep' ? await readRecord(folder) : null;
  return record && record.tip !== record.base ? rebuildWorktree(folder) : null;
}

async function wantedCommit(
  clone: Clone,
  { branches, commit, isUnpushed }: Pick<WorktreeRequest, 'branches' | 'commit' | 'isUnpushed'>,
  tips: Map<string, string>,
): Promise<string | undefined> {
  const present = branches.flatMap((branch) => tips.get(branch) ?? []);
  if (commit === undefined) return present[0];
  if (present.includes(commit)) return commit;
  const isKnown = isUnpushed || (/^[0-9a-f]{7,64}$/i.test(commit) && (await isInAny(clone, commit, present)));
  return isKnown ? findCommit(clone, commit) : undefined;
}

export async function remove(
  folder: WorktreeFolder,
  leftovers: 'keep' | 'discard',
): Promise<'removed' | 'kept'> {
  const { workdir } = folder;
  if (leftovers === 'keep' && (await isRealFolder(workdir)) && (await holdsWork(folder))) return 'kept';
  // Moved first: a half-deleted worktree would look like somebody's work.
  const doomed = `${workdir}.removing`;
  await removeAll(doomed);
  if (await exists(workdir)) await rename(workdir, doomed);
  await deleteRecord(folder);
  await Promise.all([removeAll(doomed), removeAll(copyOfHooks(folder))]);
  return 'removed';
}

async function holdsWork(folder: WorktreeFolder): Promise<boolean> {
  const tree = await openWorktree(folder, 'keep');
  if (tree === null) return true;
  const stash = await tryGit(['rev-parse', '--quiet', '--verify', 'refs/stash'], inWorktree(tree));
  if (stash.exitCode === 0) return true;
  const { tip, base } = tree.record;
  const containing = ['for-each-ref', '--format=%(objectname)', '--contains', tip, 'refs/heads'];
  const published = tip === base ? [] : ((await git(containing, inMirror(tree.clone))).match(/\w+/g) ?? []);
  return (await findLeftovers(tree, published)).kind !== 'none';
}
