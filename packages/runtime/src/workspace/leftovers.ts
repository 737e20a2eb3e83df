import { join } from 'node:path';
import { git, gitFailure, tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import { isAncestor, isInAny } from './mirror.ts';
import {
  draftCommit,
  filesWithMarkers,
  headsOf,
  parentsOf,
  stage,
  treeOf,
  unmergedFiles,
  writeTree,
} from './staging.ts';
import {
  forgetOperations,
  inWorktree,
  isRebasing,
  moveHead,
  patternFor,
  updateRecord,
  type Worktree,
} from './worktree.ts';

export type Leftovers =
  | { kind: 'none' }
  /** Only the agent can finish it: conflicts, a rebase, files that git cannot add. */
  | { kind: 'unfinished'; conflicts: string[] }
  | { kind: 'work'; content: string; parents: string[] };

/** What the worktree has that `origin` lacks. `published` are the commits that `origin` is known to have. */
export async function findLeftovers(tree: Worktree, published: readonly string[]): Promise<Leftovers> {
  const { tip, base } = tree.record;
  // A push may have arrived without our hearing of it.
  if (tip !== base && (await isInAny(tree.site, tip, published))) {
    await updateRecord(tree, { base: tip, wasRefused: false });
  }
  const unmerged = await unmergedFiles(tree);
  if (unmerged.length > 0 || (await isRebasing(tree))) return { kind: 'unfinished', conflicts: unmerged };
  if ((await stage(tree)) !== null) return { kind: 'unfinished', conflicts: [] };

  const parents = await parentsOf(tree, tip, await headsOf(tree));
  const content = await writeTree(tree, parents);
  const [first = tip] = parents;
  const isPublished = parents.length === 1 && (first !== tip || tip === tree.record.base);
  if (isPublished && content === (await treeOf(tree, first))) return { kind: 'none' };
  const conflicts = await filesWithMarkers(tree, parents);
  return conflicts.length > 0 ? { kind: 'unfinished', conflicts } : { kind: 'work', content, parents };
}

/** Puts the work on top of `wanted`, and returns the conflicts. */
export async function carryOver(
  tree: Worktree,
  { content, parents }: Extract<Leftovers, { kind: 'work' }>,
  wanted: string,
): Promise<string[]> {
  const { tip, base } = tree.record;
  const isCommitted = parents.join() === tip && content === (await treeOf(tree, tip));
  const draft = isCommitted ? tip : await draftCommit(tree, content, parents);
  await moveHead(tree, draft);
  await forgetOperations(tree);
  if (await isAncestor(tree.site, base, wanted)) return mergeIn(tree, wanted);

  // The branch was rewritten. A merge would bring back the commits that were taken out, so only our own
  // changes move over. If this is cut off, the files go back to the draft and it starts again.
  await updateRecord(tree, { resettingTo: draft });
  const conflicts = await conflictsOf(tree, ['merge-recursive', base, '--', 'HEAD', wanted]);
  await moveHead(tree, wanted);
  await updateRecord(tree, { tip: wanted, base: wanted, resettingTo: null });
  return conflicts;
}

/** Needs a clean worktree. Conflicts are left in the files, with the merge under way. */
export async function mergeIn(tree: Worktree, commit: string): Promise<string[]> {
  const isMerged = await tryGit(['merge-base', '--is-ancestor', commit, 'HEAD'], inWorktree(tree));
  if (isMerged.exitCode === 0) return [];
  await updateRecord(tree, { resettingTo: await git(['rev-parse', 'HEAD'], inWorktree(tree)) });
  const conflicts = await conflictsOf(tree, ['merge', '--ff', '--no-edit', '--no-autostash', commit]);
  await updateRecord(tree, { resettingTo: null });
  return conflicts;
}

async function conflictsOf(tree: Worktree, args: string[]): Promise<string[]> {
  const result = await tryGit(args, inWorktree(tree));
  if (result.exitCode === 0) return [];
  const conflicts = await unmergedFiles(tree);
  if (conflicts.length === 0) throw gitFailure(args, result, tree.site.env);
  return conflicts;
}

/** Makes the files those of `resettingTo`. What `install` made always stays. */
export async function finishReset(tree: Worktree, ignoredFiles: 'keep' | 'discard'): Promise<void> {
  const { resettingTo, installed } = tree.record;
  if (resettingTo === null) return;
  // A reset passes over a file that is marked skip-worktree or assume-unchanged.
  const entries = await tryGit(['ls-files', '-v'], inWorktree(tree));
  if (entries.exitCode !== 0 || /^[a-zS]/m.test(entries.stdout))
    await removeAll(join(tree.gitFolder, 'index'));
  await forgetOperations(tree);
  await moveHead(tree, resettingTo);
  await git(['read-tree', '--reset', '-u', resettingTo], inWorktree(tree));
  const scope = ignoredFiles === 'discard' ? ['-x', ...installed.map((path) => `-e${patternFor(path)}`)] : [];
  await git(['clean', '-ffdq', ...scope], inWorktree(tree));
  await updateRecord(tree, { resettingTo: null });
}
