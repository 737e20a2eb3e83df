import { basename, resolve } from 'node:path';
import type { Environment } from '../processes/run-process.ts';
import { gitFailure } from './failures.ts';
import { tryGit } from './git.ts';

/** The user's own working copy. */
export interface Checkout {
  root: string;
  /** The name of its folder. */
  name: string;
  /** May hold a password: never print it. */
  originUrl: string | null;
  /** Other spellings of that address: before and after `insteadOf`, and as an absolute path. */
  originAliases?: string[];
  /** `remote.origin.pushurl`. */
  pushUrls?: string[];
}

/** Null outside a working copy. */
export async function findCheckout(cwd: string, env: Environment): Promise<Checkout | null> {
  const linesOf = async (...args: string[]): Promise<string[]> =>
    (await tryGit(args, { cwd, env })).stdout.split('\n').filter(Boolean);
  const findRoot = ['rev-parse', '--show-toplevel'];
  const [top, urls, expandedUrls, pushUrls] = await Promise.all([
    tryGit(findRoot, { cwd, env }),
    linesOf('config', '--get-all', 'remote.origin.url'),
    linesOf('remote', 'get-url', '--all', 'origin'),
    linesOf('config', '--get-all', 'remote.origin.pushurl'),
  ]);
  if (/not a git repository|must be run in a work tree/.test(top.stderr)) return null;
  if (top.exitCode !== 0) throw gitFailure(findRoot, top, env);

  const root = top.stdout.replace(/\n$/, '');
  const spellings = [...urls, ...expandedUrls].flatMap((url) =>
    isLocalPath(url) ? [url, resolve(root, url), `file://${resolve(root, url)}`] : [url],
  );
  // A full address names the forge even where insteadOf sends the traffic elsewhere. `gh:o/r` does not.
  const originUrl = (/:\/\/|@/.test(urls[0] ?? '') ? urls[0] : expandedUrls[0]) ?? null;
  return { root, name: basename(root), originUrl, originAliases: [...new Set(spellings)], pushUrls };
}

/** As git decides it: a colon before the first slash makes it a URL or an scp-style address. */
export function isLocalPath(url: string): boolean {
  return !/^[^/]*:/.test(url);
}
