import { lstat } from 'node:fs/promises';
import { splitOnNul } from './git.ts';

export const STATUS = ['status', '--porcelain=v2', '--untracked-files=all', '--no-renames', '-z'];

export interface Change {
  kind: 'tracked' | 'unmerged' | 'untracked' | 'ignored';
  /** A nested repository, or a folder that is ignored whole, ends in a slash. */
  path: string;
  /** The file is not as the index has it. */
  isUnstaged: boolean;
  /** It is a submodule, and files inside it were changed. */
  hasEditsInside: boolean;
}

const ENTRIES: Record<string, readonly [kind: Change['kind'], fieldsBeforePath: number]> = {
  '1': ['tracked', 8],
  u: ['unmerged', 10],
  '?': ['untracked', 1],
  '!': ['ignored', 1],
};

export function parseStatus(output: string): Change[] {
  return splitOnNul(output).flatMap((entry) => {
    const fields = entry.split(' ');
    const [kind, count] = ENTRIES[fields[0] ?? ''] ?? [];
    if (kind === undefined) return [];
    const path = fields.slice(count).join(' ');
    const isUnstaged = kind !== 'tracked' || fields[1]?.[1] !== '.';
    return { kind, path, isUnstaged, hasEditsInside: kind === 'tracked' && fields[2]?.[2] === 'M' };
  });
}

/** Changes whenever the file is written. */
export function stampOf(path: string): Promise<string> {
  return lstat(path).then(
    ({ size, mtimeMs, mode }) => `${size}-${mtimeMs}-${mode}`,
    () => 'gone',
  );
}
