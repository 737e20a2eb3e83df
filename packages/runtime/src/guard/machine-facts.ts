import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  DEFAULT_BRANCH_FILE,
  type GuardFacts,
  type RepositoryFacts,
  ROLE_FILE,
} from '@agent-loop/core/guard';

/** Runs git in a folder and gives its output, or null when it fails. */
export type AskGit = (folder: string, args: string[]) => string | null;

interface GitFolders {
  top: string;
  /** This working tree's own folder, with its `HEAD`. */
  own: string;
  /** The one that all worktrees share. */
  common: string;
}

/** Reads files where it can, because starting git takes longer than the rest of the guard. */
export function machineFacts(workingFolder: string, home: string, askGit: AskGit): GuardFacts {
  const repositories = new Map<string, RepositoryFacts | null>();
  return {
    workingFolder,
    home,
    roleCloneOf,
    exists: existsSync,
    readFile,
    repositoryAt(folder) {
      if (!repositories.has(folder)) repositories.set(folder, repositoryAt(folder, askGit));
      return repositories.get(folder) ?? null;
    },
  };
}

/** The top of the clone with a role that holds this folder, or whose worktree does. */
export function roleCloneOf(folder: string): string | null {
  const marked = nearestWith(ROLE_FILE, folder);
  if (marked !== null) return marked;
  const git = gitFoldersOf(folder);
  return git && git.own !== git.common ? nearestWith(ROLE_FILE, git.common) : null;
}

function nearestWith(name: string, start: string): string | null {
  for (let folder = existsSync(start) ? realpathSync.native(start) : start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return null;
  }
}

function readFile(path: string): string | null {
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : null;
}

function gitFoldersOf(folder: string): GitFolders | null {
  const top = nearestWith('.git', folder);
  if (top === null) return null;
  const link = readFile(join(top, '.git'));
  const own = resolve(top, link?.replace('gitdir:', '').trim() ?? '.git');
  return { top, own, common: resolve(own, readFile(join(own, 'commondir'))?.trim() ?? '.') };
}

function repositoryAt(folder: string, askGit: AskGit): RepositoryFacts | null {
  const git = gitFoldersOf(folder);
  if (git === null) return null;
  const ask = (...args: string[]): string | null => askGit(git.top, args)?.trim() ?? null;
  const hasRefFiles = !existsSync(join(git.common, 'reftable'));
  const targetOf = (base: string, ref: string): string | null =>
    hasRefFiles ? (readFile(join(base, ref))?.replace('ref:', '').trim() ?? null) : ask('symbolic-ref', ref);
  let settings: string[] | undefined;

  return {
    id: git.own,
    defaultBranches() {
      const recorded = [git.top, dirname(git.common)].map((top) => readFile(join(top, DEFAULT_BRANCH_FILE)));
      const remote = targetOf(git.common, 'refs/remotes/origin/HEAD')?.replace('refs/remotes/origin/', '');
      return [...recorded, remote].map((name) => name?.trim() ?? '').filter(Boolean);
    },
    currentBranch() {
      const target = targetOf(git.own, 'HEAD');
      if (target === null) return hasRefFiles ? null : 'HEAD';
      return target.startsWith('refs/heads/') ? target.slice('refs/heads/'.length) : 'HEAD';
    },
    previousBranch: () => ask('rev-parse', '--abbrev-ref', '@{-1}'),
    config(key) {
      // Only git knows which files its configuration comes from.
      settings ??= askGit(git.top, ['config', '--list', '-z'])?.split('\0');
      if (!settings) throw new Error('`git config --list` failed');
      const wanted = key.toLowerCase();
      return settings
        .filter((entry) => entry.split('\n', 1)[0]?.toLowerCase() === wanted)
        .map((entry) => entry.slice(key.length + 1) || 'true');
    },
  };
}
