import { join } from 'node:path';
import { git, tryGit } from '../git/git.ts';
import { readText } from '../state/files.ts';
import { splitOnNul } from './user-git.ts';
import { inWorktree, type Worktree, type WorktreeRecord } from './worktree.ts';

/** HEAD, and what a merge that is under way brings in. */
export async function headsOf(tree: Worktree): Promise<string[]> {
  const merging = (await readText(join(tree.gitFolder, 'MERGE_HEAD')))?.match(/^[0-9a-f]{40,64}$/gm) ?? [];
  return [await git(['rev-parse', 'HEAD'], inWorktree(tree)), ...merging];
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

/** Null, or git's complaint about files that it cannot add. */
export async function stage(tree: Worktree, paths?: readonly string[]): Promise<string | null> {
  const wanted = paths?.filter((path) => !privatePaths(tree.record)(path)) ?? ['.'];
  if (wanted.length === 0) return null;
  const args = ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'];
  const result = await tryGit(args, inWorktree(tree, wanted.join('\0')));
  return result.exitCode === 0 ? null : result.output;
}

/** The staged tree, less the copied and installed files that no parent tracks, however they got in. */
export async function writeTree(tree: Worktree, parents: readonly string[]): Promise<string> {
  const { copied, installed } = tree.record;
  if (copied.length + installed.length > 0) {
    const listAdded = ['diff-index', '--cached', '--name-only', '--no-renames', '--diff-filter=A', '-z'];
    const added = await inEveryParent(parents, async (parent) =>
      splitOnNul(await git([...listAdded, parent], inWorktree(tree))),
    );
    const unwanted = added.filter(privatePaths(tree.record));
    if (unwanted.length > 0) {
      await git(['update-index', '--force-remove', '-z', '--stdin'], inWorktree(tree, unwanted.join('\0')));
    }
  }
  return git(['write-tree'], inWorktree(tree));
}

/** The files that differ from what is staged, less the ignored, copied and installed ones. */
export async function unstagedFiles(tree: Worktree): Promise<string[]> {
  const args = ['ls-files', '--modified', '--others', '--exclude-standard', '-z'];
  const isPrivate = privatePaths(tree.record);
  return splitOnNul(await git(args, inWorktree(tree))).filter((path) => !isPrivate(path));
}

function privatePaths({ copied, installed }: WorktreeRecord): (path: string) => boolean {
  const entries = new Set([...copied, ...installed]);
  const folders = installed.filter((entry) => entry.endsWith('/'));
  return (path) => entries.has(path) || folders.some((folder) => `${path}/`.startsWith(folder));
}

async function inEveryParent(
  parents: readonly string[],
  list: (parent: string) => Promise<string[]>,
): Promise<string[]> {
  const [first = new Set<string>(), ...others] = (await Promise.all(parents.map(list))).map(
    (all) => new Set(all),
  );
  return [...first].filter((item) => others.every((other) => other.has(item)));
}

/** Staged files with a conflict marker that none of the parents has. */
export async function filesWithMarkers(tree: Worktree, parents: readonly string[]): Promise<string[]> {
  const places = await inEveryParent(parents, async (parent) => {
    const { stdout } = await tryGit(['diff-index', '--cached', '--check', '-M', parent], inWorktree(tree));
    return stdout.match(/^(?!\+).+:\d+(?=: leftover conflict marker$)/gm) ?? [];
  });
  const files = new Set<string>();
  for (const place of places) {
    const colon = place.lastIndexOf(':');
    const path = place.slice(0, colon);
    if (files.has(path)) continue;
    const lines = (await readText(join(tree.workdir, path)))?.split('\n');
    // Git also flags a row of seven equals signs, which underlines many a heading.
    if (!lines?.[Number(place.slice(colon + 1)) - 1]?.startsWith('=')) files.add(path);
  }
  return [...files];
}

export async function unmergedFiles(tree: Worktree): Promise<string[]> {
  const entries = splitOnNul(await git(['ls-files', '--unmerged', '-z'], inWorktree(tree)));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

export function treeOf(tree: Worktree, commit: string): Promise<string> {
  return git(['rev-parse', `${commit}^{tree}`], inWorktree(tree));
}

/** An unsigned commit that stays in the worktree's repository, and is folded into our next real one. */
export function draftCommit(tree: Worktree, content: string, parents: readonly string[]): Promise<string> {
  return git(['commit-tree', content, ...parentFlags(parents), '-m', 'Work in progress'], inWorktree(tree));
}

export function parentFlags(parents: readonly string[]): string[] {
  return parents.flatMap((parent) => ['-p', parent]);
}
