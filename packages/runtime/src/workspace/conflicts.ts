import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { tryGit } from '../git/git.ts';
import type { Change } from '../git/status.ts';
import { unlessMissing } from '../state/files.ts';
import { readPlainFile, readPlainText } from './repository-files.ts';
import type { Staged } from './staging.ts';
import { CONFLICTS_FILE, inWorktree, type Worktree } from './worktree.ts';

export function unmergedPaths(changes: readonly Change[]): string[] {
  return changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path);
}

async function mayHaveMarkers({ workdir }: Worktree, path: string): Promise<boolean> {
  const content = await readPlainFile(join(workdir, path));
  return ['<<<<<<<', '|||||||', '>>>>>>>'].some((marker) => content?.includes(marker));
}

/** Staged files with a conflict marker that none of the parents has. */
export async function filesWithMarkers(
  tree: Worktree,
  staged: readonly Staged[],
  parents: readonly string[],
): Promise<string[]> {
  let isSuspect = false;
  for (const { path } of staged) isSuspect ||= await mayHaveMarkers(tree, path);
  if (!isSuspect) return [];
  const [first = [], ...others] = await Promise.all(
    parents.map(async (parent): Promise<string[]> => {
      const { stdout } = await tryGit(['diff-index', '--cached', '--check', '-M', parent], inWorktree(tree));
      return stdout.match(/^(?!\+).+:\d+(?=: leftover conflict marker$)/gm) ?? [];
    }),
  );
  const files = new Set<string>();
  for (const place of first.filter((each) => others.every((other) => other.includes(each)))) {
    const colon = place.lastIndexOf(':');
    const path = place.slice(0, colon);
    if (files.has(path)) continue;
    const lines = (await readPlainText(join(tree.workdir, path)))?.split('\n');
    // Git also flags a row of seven equals signs, which underlines many a heading.
    if (!lines?.[Number(place.slice(colon + 1)) - 1]?.startsWith('=')) files.add(path);
  }
  return [...files];
}

/** Conflicts that git cannot mark, as in a binary or a deleted file, and that nobody has touched since. */
export async function untouchedConflicts(tree: Worktree, changes: readonly Change[]): Promise<string[]> {
  const unmerged = unmergedPaths(changes);
  if (unmerged.length === 0) return [];
  const changedAt = async (...path: string[]): Promise<number | undefined> =>
    (await unlessMissing(lstat(join(...path))))?.ctimeMs;
  const mergedAt =
    (await changedAt(tree.gitFolder, CONFLICTS_FILE)) ?? (await changedAt(tree.gitFolder, 'MERGE_HEAD')) ?? 0;
  const untouched: string[] = [];
  for (const path of unmerged) {
    const isOlder = ((await changedAt(tree.workdir, path)) ?? Number.POSITIVE_INFINITY) <= mergedAt;
    if (isOlder && !(await readPlainText(join(tree.workdir, path)))?.match(/^<{7} /m)) untouched.push(path);
  }
  return untouched;
}
