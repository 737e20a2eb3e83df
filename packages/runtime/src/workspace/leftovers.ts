import { join } from 'node:path';
import { gitFailure } from '../git/failures.ts';
import { git, tryGit } from '../git/git.ts';
import { namesIn, removeAll } from '../state/files.ts';
import { filesWithMarkers, unmergedPaths } from './conflicts.ts';
import { isAncestor, isInAny } from './mirror.ts';
import { updateRecord } from './record.ts';
import { exists, putFile } from './repository-files.ts';
import {
  agentsChanges,
  headsOf,
  parentFlags,
  parentsOf,
  stage,
  stagedChanges,
  writeTree,
} from './staging.ts';
import { updateSubmodules } from './submodules.ts';
import { unfitToCommit, unfitToStage } from './unfit-files.ts';
import {
  CONFLICTS_FILE,
  changesIn,
  forgetOperations,
  headOf,
  inWorktree,
  isRebasing,
  moveHead,
  patternFor,
  type Worktree,
} from './worktree.ts';

export type Leftovers =
  | { kind: 'none' }
  /** Only the agent can finish it: conflicts, a rebase, files that cannot be committed. */
  | { kind: 'unfinished'; conflicts: string[] }
  /** The index holds it, unless it is all in our last commit. */
  | { kind: 'work'; isCommitted: boolean; parents: string[] };

/** What the worktree has that `origin` lacks. `published` are the commits that `origin` is known to have. */
export async function findLeftovers(tree: Worktree, published: readonly string[]): Promise<Leftovers> {
  const { tip, base } = tree.record;
  // A push may have arrived without our hearing of it.
  if (tip !== base && (await isInAny(tree.clone, tip, published))) {
    await updateRecord(tree, { base: tip, wasRefused: false });
  }
  const [changes, heads] = await Promise.all([agentsChanges(tree), headsOf(tree)]);
  const unmerged = unmergedPaths(changes);
  if (unmerged.length > 0 || (await isRebasing(tree))) return { kind: 'unfinished', conflicts: unmerged };
  const isUntouched = changes.length === 0 && heads.every((head) => head === tip);
  if (!isUntouched && ((await unfitToStage(tree, changes)) ?? (await stage(tree))) !== null) {
    return { kind: 'unfinished', conflicts: [] };
  }

  const parents = await parentsOf(tree, tip, heads);
  const staged = isUntouched ? [] : await stagedChanges(tree, parents);
  const isCommitted = parents.length === 1 && staged.length === 0;
  if (isCommitted && (parents[0] !== tip || tip === tree.record.base)) return { kind: 'none' };
  if ((await unfitToCommit(tree, staged)) !== null) return { kind: 'unfinished', conflicts: [] };
  const conflicts = await filesWithMarkers(tree, staged, parents);
  return conflicts.length > 0 ? { kind: 'unfinished', conflicts } : { kind: 'work', isCommitted, parents };
}

/** Puts the work on top of `wanted`, and returns the conflicts. */
export async function carryOver(
  tree: Worktree,
  { isCommitted, parents }: Extract<Leftovers, { kind: 'work' }>,
  wanted: string,
): Promise<string[]> {
  const draft = isCommitted ? tree.record.tip : await draftCommit(tree, parents);
  await moveHead(tree, draft);
  await forgetOperations(tree);
  const { base, start } = tree.record;
  const taken = start && start.commit !== base && (await isInHead(tree, start.commit)) ? start.commit : base;
  if (await isAncestor(tree.clone, taken, wanted)) return mergeIn(tree, wanted);

  // The branch was rewritten. A merge would bring back the commits that were taken out, so only our own
  // changes move over. If this is cut off, the files go back to the draft and it starts again.
  const conflicts = await merge(tree, ['merge-recursive', taken, '--', 'HEAD', wanted]);
  await moveHead(tree, wanted);
  await updateRecord(tree, { tip: wanted, base: wanted, resettingTo: null });
  return conflicts;
}

/** An unsigned commit that stays in the worktree's repository, and is folded into our next real one. */
async function draftCommit(tree: Worktree, parents: readonly string[]): Promise<string> {
  const args = ['commit-tree', await writeTree(tree), ...parentFlags(parents), '-m', 'Work in progress'];
  return git(args, inWorktree(tree));
}

async function isInHead(tree: Worktree, commit: string): Promise<boolean> {
  return (await tryGit(['merge-base', '--is-ancestor', commit, 'HEAD'], inWorktree(tree))).exitCode === 0;
}

/** Needs the agent's work to be in HEAD. Conflicts are left in the files, with the merge under way. */
export async function mergeIn(tree: Worktree, commit: string): Promise<string[]> {
  if (await isInHead(tree, commit)) return [];
  const conflicts = await merge(tree, ['merge', '--ff', '--no-edit', '--no-autostash', commit]);
  await updateRecord(tree, { resettingTo: null });
  return conflicts;
}

/** Without this, the gates would pass on the head alone in a worktree that was made again. */
export async function restoreMerge(tree: Worktree): Promise<void> {
  const { merged, tip } = tree.record;
  if (merged === undefined || (await isInHead(tree, merged))) return;
  await updateRecord(tree, { resettingTo: tip });
  await finishReset(tree, 'keep');
  await mergeIn(tree, merged);
}

async function merge(tree: Worktree, args: string[]): Promise<string[]> {
  await updateRecord(tree, { resettingTo: await headOf(tree) });
  // Git merges into no file that an install or a gate has changed.
  if (tree.record.byproducts?.length) await resetFiles(tree, 'HEAD', 'keep');
  const result = await tryGit(args, inWorktree(tree));
  if (result.exitCode !== 0) await putFile(join(tree.gitFolder, CONFLICTS_FILE), '');
  const conflicts = result.exitCode === 0 ? [] : unmergedPaths(await changesIn(tree));
  if (result.exitCode !== 0 && conflicts.length === 0) throw gitFailure(args, result, tree.clone.env);
  await updateSubmodules(tree, 'keep');
  return conflicts;
}

/** Makes the files those of `resettingTo`. What `install` made always stays. */
export async function finishReset(tree: Worktree, ignoredFiles: 'keep' | 'discard'): Promise<void> {
  const { resettingTo } = tree.record;
  if (resettingTo === null) return;
  const index = join(tree.gitFolder, 'index');
  if (await exists(index)) {
    // A reset passes over a file that is marked skip-worktree or assume-unchanged.
    const entries = await tryGit(['ls-files', '-v'], inWorktree(tree));
    if (entries.exitCode !== 0 || /^[a-zS]/m.test(entries.stdout)) await removeAll(index);
  }
  await forgetOperations(tree);
  await moveHead(tree, resettingTo);
  await resetFiles(tree, resettingTo, ignoredFiles);
  await updateSubmodules(tree, 'discard');
  await updateRecord(tree, { resettingTo: null });
}

async function resetFiles(tree: Worktree, commit: string, ignoredFiles: 'keep' | 'discard'): Promise<void> {
  const isEmpty = (await namesIn(tree.workdir)).length === 1;
  await git(['read-tree', '--reset', '-u', commit], inWorktree(tree));
  if (isEmpty) return;
  const spared = tree.record.installed.map((path) => `-e${patternFor(path)}`);
  await git(['clean', '-ffdq', ...(ignoredFiles === 'discard' ? ['-x', ...spared] : [])], inWorktree(tree));
}
