// The trees that checks run in are made in the mirror, out of the two commits, and never from working files.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type ChangedFile, readChange, type TreeEntry } from '@agent-loop/core/internal';
import { gitFailure } from '../git/failures.ts';
import { git, tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import type { Clone } from '../workspace/clone.ts';
import { inMirror } from '../workspace/mirror.ts';

export interface Tree {
  id: string;
  /** The commit that it was made from. */
  parent: string;
}

/** The same files on both sides, with the merge base as `base`. */
export interface Change {
  base: string;
  head: string;
  files: ChangedFile[];
}

const NAME = 'agent-loop';
const EMAIL = 'proof@agent-loop.invalid';
const IDENTITY = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};

export async function changedFiles(clone: Clone, from: string, to: string): Promise<ChangedFile[]> {
  const diff = (...flags: string[]): Promise<string> =>
    git(['diff', '-M', '--no-ext-diff', '--no-textconv', ...flags, from, to, '--'], inMirror(clone));
  const [raw, patch] = await Promise.all([diff('--raw', '-z', '--no-abbrev'), diff('-U0')]);
  return readChange(raw, `${patch}\n`);
}

/** Null for what cannot be edited as text: a link, a submodule, or bytes that are not UTF-8. */
export async function textOf(clone: Clone, { mode, id }: TreeEntry): Promise<string | null> {
  if (!mode.startsWith('100')) return null;
  const args = ['cat-file', 'blob', id];
  const result = await tryGit(args, inMirror(clone));
  if (result.exitCode !== 0) throw gitFailure(args, result, clone.env);
  return /[\0\ufffd]/.test(result.stdout) ? null : result.stdout;
}

export async function withText(clone: Clone, entry: Omit<TreeEntry, 'id'>, text: string): Promise<TreeEntry> {
  const id = await git(['hash-object', '-w', '--no-filters', '--stdin'], inMirror(clone, { stdin: text }));
  return { ...entry, id };
}

/** The commit's tree, without the entries of `remove` and then with those of `put`. */
export async function editTree(
  clone: Clone,
  parent: string,
  { put = [], remove = [] }: { put?: (TreeEntry | null)[]; remove?: (TreeEntry | null)[] } = {},
): Promise<Tree> {
  const lines = [
    ...remove.flatMap((entry) => (entry ? `0 ${entry.id}\t${entry.path}\0` : [])),
    ...put.flatMap((entry) => (entry ? `${entry.mode} ${entry.id}\t${entry.path}\0` : [])),
  ];
  if (lines.length === 0)
    return { id: await git(['rev-parse', `${parent}^{tree}`], inMirror(clone)), parent };
  const variables = { GIT_INDEX_FILE: join(clone.mirror, `proof-index-${randomUUID()}`) };
  try {
    await git(['read-tree', parent], inMirror(clone, { variables }));
    await git(['update-index', '-z', '--index-info'], inMirror(clone, { variables, stdin: lines.join('') }));
    return { id: await git(['write-tree'], inMirror(clone, { variables })), parent };
  } finally {
    await removeAll(variables.GIT_INDEX_FILE);
  }
}

/** The base, with these files as the head has them. */
export function baseWith(clone: Clone, { base }: Change, files: readonly ChangedFile[]): Promise<Tree> {
  return editTree(clone, base, {
    remove: files.map(({ before }) => before),
    put: files.map(({ after }) => after),
  });
}

/** The head, with these files as the base has them. */
export function headWithout(clone: Clone, { head }: Change, files: readonly ChangedFile[]): Promise<Tree> {
  return editTree(clone, head, {
    remove: files.map(({ after }) => after),
    put: files.map(({ before }) => before),
  });
}

export function commitOf(clone: Clone, { id, parent }: Tree): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'A tree to run checks in', id];
  return git(args, inMirror(clone, { variables: IDENTITY }));
}
