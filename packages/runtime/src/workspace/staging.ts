import { join } from 'node:path';
import { gitFailure, showsDamage } from '../git/failures.ts';
import { git, splitOnNul, tryGit } from '../git/git.ts';
import type { Change } from '../git/status.ts';
import { byproductsAmong, byproductsOf } from './byproducts.ts';
import type { WorktreeRecord } from './record.ts';
import { readPlainText } from './repository-files.ts';
import { changesIn, headOf, inWorktree, type Worktree } from './worktree.ts';

/** A path whose staged content is not that of a parent. */
export interface Staged {
  path: string;
  /** `000000` where it is deleted. */
  mode: string;
  object: string;
  /** What the parent has, as `git update-index --index-info` takes it. */
  before: string;
}

/** HEAD, and what a merge that is under way brings in. */
export async function headsOf(tree: Worktree): Promise<string[]> {
  const merging = (await readPlainText(join(tree.gitFolder, 'MERGE_HEAD')))?.match(/^[0-9a-f]{40,64}$/gm);
  return [await headOf(tree), ...(merging ?? [])];
}

/**
 * The parents of a commit that holds the work on top of `anchor`. A commit of `origin` is among them only
 * if the work really merged it: naming one whose merge was given up would silently undo its changes.
 */
export async function parentsOf(tree: Worktree, anchor: string, heads: readonly string[]): Promise<string[]> {
  if (heads.every((head) => head === anchor)) return [anchor];
  const merged = await Promise.all(
    tree.record.fetched.map((commit) => tryGit(['merge-base', '--all', commit, ...heads], inWorktree(tree))),
  );
  const candidates = [...new Set([anchor, ...merged.flatMap(({ stdout }) => stdout.match(/\w+/g) ?? [])])];
  if (candidates.length === 1) return candidates;
  const independent = await git(['merge-base', '--independent', ...candidates], inWorktree(tree));
  return candidates.filter((commit) => independent.includes(commit));
}

/** What differs from HEAD, less what we, an install or a gate put there. */
export async function agentsChanges(tree: Worktree): Promise<Change[]> {
  const [changes, byproducts] = await Promise.all([changesIn(tree), byproductsOf(tree)]);
  const isPrivate = privatePaths(tree.record);
  return changes.filter(
    ({ kind, path }) => !byproducts.has(path) && !(kind === 'untracked' && isPrivate(path)),
  );
}

/** Null, or git's complaint about files that it cannot add. */
export async function stage(tree: Worktree, paths?: readonly string[]): Promise<string | null> {
  const wanted = paths?.filter((path) => !privatePaths(tree.record)(path)) ?? ['.'];
  if (wanted.length === 0) return null;
  const args = ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'];
  const result = await tryGit(args, inWorktree(tree, wanted.join('\0')));
  if (result.exitCode === 0) return null;
  const failure = gitFailure(args, result, tree.clone.env);
  if (showsDamage(result) || failure.failure === 'credentials') throw failure;
  return result.output;
}

/** What is staged and in no parent, once all that is not the agent's has been taken out of the index. */
export async function stagedChanges(tree: Worktree, parents: readonly string[]): Promise<Staged[]> {
  const [first = [], ...others] = await Promise.all(parents.map((parent) => stagedAgainst(tree, parent)));
  const otherPaths = others.map((entries) => new Set(entries.map(({ path }) => path)));
  const entries = first.filter(({ path }) => otherPaths.every((paths) => paths.has(path)));
  const paths = entries.map(({ path }) => path);
  const byproducts = await byproductsAmong(tree, paths, parents[0] ?? tree.record.tip);
  const isPrivate = privatePaths(tree.record);
  const isUnwanted = (entry: Staged): boolean =>
    byproducts.has(entry.path) || (entry.before.startsWith('000000') && isPrivate(entry.path));
  await unstage(tree, entries.filter(isUnwanted));
  return entries.filter((entry) => !isUnwanted(entry));
}

async function stagedAgainst(tree: Worktree, parent: string): Promise<Staged[]> {
  const flags = ['--cached', '--raw', '--no-renames', '--ignore-submodules=none', '-z'];
  const fields = splitOnNul(await git(['diff-index', ...flags, parent], inWorktree(tree)));
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, mode = '', oldObject, object = ''] = field.slice(1).split(' ');
    return { path: fields[index + 1] ?? '', mode, object, before: `${oldMode} ${oldObject}` };
  });
}

export async function unstage(tree: Worktree, entries: readonly Staged[]): Promise<void> {
  if (entries.length === 0) return;
  const lines = entries.map(({ before, path }) => `${before}\t${path}\0`);
  await git(['update-index', '-z', '--index-info'], inWorktree(tree, lines.join('')));
}

export function privatePaths({ copied, installed }: WorktreeRecord): (path: string) => boolean {
  const entries = new Set([...copied, ...installed]);
  const folders = installed.filter((entry) => entry.endsWith('/'));
  return (path) => entries.has(path) || folders.some((folder) => `${path}/`.startsWith(folder));
}

export function writeTree(tree: Worktree): Promise<string> {
  return git(['write-tree'], inWorktree(tree));
}

export function parentFlags(parents: readonly string[]): string[] {
  return parents.flatMap((parent) => ['-p', parent]);
}
