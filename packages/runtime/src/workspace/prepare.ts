import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorktreeOutcome, WorktreeRequest } from '@agent-loop/core/internal';
import { git, tryGit } from '../git/git.ts';
import { makePrivateFolder, removeAll } from '../state/files.ts';
import { copyFiles } from './copy-files.ts';
import { noteInstalledFiles } from './install.ts';
import { carryOver, findLeftovers, finishReset, mergeIn } from './leftovers.ts';
import { fetchBranches, inMirror, isInAny } from './mirror.ts';
import { endOrphan } from './orphans.ts';
import { exists, isRealFolder, putFile, putFolder } from './repository-files.ts';
import { type Site, warn } from './site.ts';
import {
  deleteRecord,
  inWorktree,
  type Place,
  readRecord,
  reclaim,
  updateRecord,
  type Worktree,
} from './worktree.ts';

const MAX_FETCHED = 8;

export async function prepare(place: Place, request: WorktreeRequest): Promise<WorktreeOutcome> {
  const { site, workdir } = place;
  const tips = await fetchBranches(site, [...request.branches, site.defaultBranch]);
  const wanted = await wantedCommit(site, request, tips);
  const toMerge = request.merge === undefined ? null : tips.get(request.merge);
  if (wanted === undefined || toMerge === undefined) return { kind: 'missing' };

  const tree =
    (await openWorktree(place, request.leftovers)) ?? (await createWorktree(place, wanted, request));
  const refspecs = [...tips].map(([branch, tip]) => `+${tip}:refs/remotes/origin/${branch}`);
  await fetchFromMirror(tree, refspecs);

  const fetched = [...new Set([wanted, ...tips.values()])];
  const isFresh = tree.record.resettingTo !== null;
  const leftovers = request.leftovers === 'keep' && !isFresh ? await findLeftovers(tree, fetched) : null;
  let conflicts: string[] = [];
  if (leftovers === null || leftovers.kind === 'none') {
    await updateRecord(tree, { tip: wanted, base: wanted, fetched, resettingTo: wanted, wasRefused: false });
    await finishReset(tree, request.leftovers);
  } else {
    await updateRecord(tree, {
      fetched: [...new Set([...fetched, ...tree.record.fetched])].slice(0, MAX_FETCHED),
    });
    conflicts = leftovers.kind === 'work' ? await carryOver(tree, leftovers, wanted) : leftovers.conflicts;
  }
  // Git holds one merge at a time. The next turn gets the other.
  const canMerge = conflicts.length === 0 && leftovers?.kind !== 'unfinished';
  if (toMerge && canMerge) conflicts = await mergeIn(tree, toMerge);
  await copyFiles(tree, request.copyFiles);
  return { kind: 'ready', workdir, start: wanted, conflicts };
}

async function wantedCommit(
  site: Site,
  { branches, commit, isUnpushed }: WorktreeRequest,
  tips: Map<string, string>,
): Promise<string | undefined> {
  const present = branches.flatMap((branch) => tips.get(branch) ?? []);
  if (commit === undefined) return present[0];
  if (isUnpushed || present.includes(commit)) return commit;
  if (!/^[0-9a-f]{7,64}$/i.test(commit) || !(await isInAny(site, commit, present))) return undefined;
  return git(['rev-parse', `${commit}^{commit}`], inMirror(site));
}

/** Tags come too, for builds that ask `git describe`. */
async function fetchFromMirror(tree: Worktree, refspecs: string[]): Promise<void> {
  const local = ['-c', 'protocol.version=2', '-c', 'protocol.file.allow=always'];
  const flags = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  const tags = '+refs/tags/*:refs/tags/*';
  await git([...local, 'fetch', ...flags, tree.site.mirror, ...refspecs, tags], inWorktree(tree));
}

/** Null when there is none. Whatever a crash cut off is finished first. */
export async function openWorktree(place: Place, leftovers: 'keep' | 'discard'): Promise<Worktree | null> {
  await endOrphan(place.site, place.workdir);
  const record = await readRecord(place);
  if (record === null || !(await isRealFolder(place.workdir))) return null;
  const tree = { ...place, record };
  await reclaim(tree);
  await noteInstalledFiles(tree);
  await finishReset(tree, leftovers);
  return tree;
}

async function createWorktree(place: Place, commit: string, request: WorktreeRequest): Promise<Worktree> {
  const { site, workdir } = place;
  if (request.leftovers === 'keep' && (await isRealFolder(workdir))) {
    const aside = `${workdir}.found-${Date.now()}`;
    await rename(workdir, aside);
    warn(site, 'worktree-set-aside', `a worktree that we have no record of was moved to ${aside}`);
  }
  await removeAll(workdir);
  await makePrivateFolder(site.worktreeRoot);
  // The root may be inside the user's checkout, whose status must not change.
  const ignoreFile = join(site.worktreeRoot, '.gitignore');
  if (!(await exists(ignoreFile))) await putFile(ignoreFile, '*\n');

  const history = { tip: commit, base: commit, fetched: [], resettingTo: commit, wasRefused: false };
  const files = { copied: [], installed: [], fingerprints: [], untrackedBeforeInstall: null };
  const tree: Worktree = { ...place, record: { ...history, ...files } };
  await updateRecord(tree, {});
  await putFolder(workdir);
  await reclaim(tree);
  return tree;
}

export async function remove(place: Place, leftovers: 'keep' | 'discard'): Promise<'removed' | 'kept'> {
  const { site, workdir, id } = place;
  if (leftovers === 'keep' && (await isRealFolder(workdir)) && (await holdsWork(place))) return 'kept';
  // Moved first: a half-deleted worktree would look like somebody's work.
  const doomed = `${workdir}.removing`;
  await removeAll(doomed);
  if (await exists(workdir)) await rename(workdir, doomed);
  await deleteRecord(place);
  await Promise.all([removeAll(doomed), removeAll(join(site.folder, 'hooks', id))]);
  return 'removed';
}

async function holdsWork(place: Place): Promise<boolean> {
  const tree = await openWorktree(place, 'keep');
  if (tree === null) return true;
  const stash = await tryGit(['rev-parse', '--quiet', '--verify', 'refs/stash'], inWorktree(tree));
  if (stash.exitCode === 0) return true;
  const containing = ['for-each-ref', '--format=%(objectname)', '--contains', tree.record.tip, 'refs/heads'];
  const published = (await git(containing, inMirror(place.site))).match(/\w+/g) ?? [];
  return (await findLeftovers(tree, published)).kind !== 'none';
}
