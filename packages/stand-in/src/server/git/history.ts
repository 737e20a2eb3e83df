// Every `commit`, `base` and `head` here is a full object id, so that answers can be kept.
import type { BareRepository } from './bare-repository.ts';

export interface CommitRecord {
  sha: string;
  tree: string;
  parents: string[];
  name: string;
  email: string;
  authoredAt: number;
  committedAt: number;
  message: string;
}

export interface TreeEntry {
  mode: string;
  type: string;
  sha: string;
  size: number;
  path: string;
}

export interface FileChange {
  path: string;
  status: 'added' | 'removed' | 'modified';
  blob: string;
  additions: number;
  deletions: number;
}

const LOG_FORMAT = '--format=%H%n%T%n%P%n%an%n%ae%n%at%n%ct%n%B';

export function readCommit(git: BareRepository, commit: string): CommitRecord | undefined {
  return log(git, '-1', commit)[0];
}

/** Newest first. */
export function ancestry(git: BareRepository, commit: string): CommitRecord[] {
  return log(git, commit);
}

/** What `head` has and `base` lacks, oldest first. */
export function commitsBetween(git: BareRepository, base: string, head: string): CommitRecord[] {
  return log(git, '--reverse', `${base}..${head}`);
}

export function mergeBase(git: BareRepository, base: string, head: string): string | null {
  return git.ask('merge-base', base, head)?.trim() ?? null;
}

/** The tree that a real merge gives; null on a conflict. Needs git 2.38. */
export function mergedTree(git: BareRepository, base: string, head: string): string | null {
  return git.ask('merge-tree', '--write-tree', base, head)?.slice(0, 40) ?? null;
}

/** Files and folders at any depth. */
export function treeEntries(git: BareRepository, treeish: string): TreeEntry[] {
  return records(git.ask('ls-tree', '-r', '-t', '-l', '-z', treeish)).map((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', type = '', sha = '', size = ''] = record.slice(0, tab).split(/ +/);
    return { mode, type, sha, size: Number(size) || 0, path: record.slice(tab + 1) };
  });
}

export function readFile(git: BareRepository, commit: string, path: string): string | null {
  return git.ask('cat-file', 'blob', `${commit}:${path}`);
}

/** What `head` changed since it left `base`. A rename shows as a removal and an addition. */
export function changedFiles(git: BareRepository, base: string, head: string): FileChange[] {
  const fields = records(
    git.ask('diff', '--raw', '--numstat', '--no-abbrev', '--no-renames', '-z', `${base}...${head}`),
  );
  // Two fields for each file in the raw format, then one for each with its line counts.
  const count = fields.length / 3;
  return fields.slice(count * 2).map((counts, index) => {
    const [, , before = '', after = '', letter = ''] = (fields[index * 2] ?? '').split(' ');
    const [additions, deletions] = counts.split('\t');
    return {
      path: fields[index * 2 + 1] ?? '',
      status: STATUS_BY_LETTER[letter] ?? 'modified',
      blob: letter === 'D' ? before : after,
      additions: Number(additions) || 0,
      deletions: Number(deletions) || 0,
    };
  });
}

const STATUS_BY_LETTER: Record<string, FileChange['status']> = { A: 'added', D: 'removed' };

function log(git: BareRepository, ...selection: string[]): CommitRecord[] {
  return records(git.ask('log', '-z', LOG_FORMAT, ...selection, '--')).map((record) => {
    const [sha = '', tree = '', parents = '', name = '', email = '', authored, committed, ...message] =
      record.split('\n');
    return {
      sha,
      tree,
      parents: parents.split(' ').filter(Boolean),
      name,
      email,
      authoredAt: Number(authored) * 1000,
      committedAt: Number(committed) * 1000,
      message: message.join('\n').trimEnd(),
    };
  });
}

function records(output: string | null): string[] {
  return (output ?? '').split('\0').filter(Boolean);
}

/** Whether a line of `head` is in the diff, its three lines of context included. */
export function isInDiff(
  git: BareRepository,
  base: string,
  head: string,
  { path, line }: { path: string; line: number },
): boolean {
  const hunks = (git.ask('diff', `${base}...${head}`, '--', path) ?? '').matchAll(
    /^@@ \S+ \+(\d+)(?:,(\d+))?/gm,
  );
  return [...hunks].some(
    ([, start, count = '1']) => line >= Number(start) && line < Number(start) + Number(count),
  );
}
