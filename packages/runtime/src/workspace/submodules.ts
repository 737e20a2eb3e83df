// A submodule is fetched into the mirror, with the user's credentials, and borrows from it like a worktree.
import { join, posix } from 'node:path';
import { OutsideCallError } from '@agent-loop/core/internal';
import { isLocalPath } from '../git/checkout.ts';
import { DamageError } from '../git/failures.ts';
import { type GitOptions, git, splitOnNul, tryGit } from '../git/git.ts';
import { type Clone, warn } from './clone.ts';
import { FETCH_FLAGS, FETCH_TIMEOUT_MS, listRefs } from './fetch.ts';
import { shortHash } from './folder-names.ts';
import { findCommit, inMirror, refOf, withMirrorLock } from './mirror.ts';
import { exists, isBehindLink, putFolder, readPlainText } from './repository-files.ts';
import { inWorktree, moveHead, putRefs, type Repository, setUpRepository } from './worktree.ts';

export const GITLINK = '160000';
const MAX_DEPTH = 5;

export function submoduleAt({ clone, workdir }: Repository, path: string): Repository {
  return { clone, workdir: join(workdir, path), gitFolder: join(workdir, path, '.git') };
}

/** The address of each submodule by its path, as the files have it now. */
export function submodulesIn(repository: Repository): Promise<Map<string, string>> {
  return readModules(['--file', '.gitmodules'], inWorktree(repository));
}

async function readModules(source: string[], options: GitOptions): Promise<Map<string, string>> {
  const { stdout } = await tryGit(['config', '-z', ...source, '--list'], options);
  const values = new Map(splitOnNul(stdout).map((entry) => entry.split('\n', 2) as [string, string]));
  const paths = [...values].filter(([key]) => /^submodule\..+\.path$/.test(key));
  return new Map(paths.map(([key, path]) => [path, values.get(key.replace(/path$/, 'url')) ?? '']));
}

/** Checks out the commits that the index names. With `discard`, also over changes made inside. */
export function updateSubmodules(tree: Repository, changes: 'keep' | 'discard'): Promise<void> {
  const { defaultBranch, checkout } = tree.clone;
  return update(tree, { changes, url: checkout.originUrl ?? '', trusted: refOf(defaultBranch), depth: 0 });
}

interface Level {
  changes: 'keep' | 'discard';
  url: string;
  /** Whose `.gitmodules` gives the addresses. The work's own could send our credentials anywhere. */
  trusted: string;
  depth: number;
}

async function update(parent: Repository, level: Level): Promise<void> {
  const { clone } = parent;
  if (level.depth > MAX_DEPTH || !(await exists(join(parent.workdir, '.gitmodules')))) return;
  const urls = await readModules(['--blob', `${level.trusted}:.gitmodules`], inMirror(clone));
  for (const entry of splitOnNul(await git(['ls-files', '--stage', '-z'], inWorktree(parent)))) {
    const [, commit, path] = new RegExp(`^${GITLINK} (\\w+) 0\t(.+)$`, 's').exec(entry) ?? [];
    if (!commit || !path || (await isBehindLink(parent.workdir, path))) continue;
    const module = submoduleAt(parent, path);
    const isThere = (await readPlainText(join(module.gitFolder, 'HEAD'))) === `${commit}\n`;
    if (isThere && level.changes === 'keep') continue;
    const url = urls.has(path) ? resolveUrl(urls.get(path) ?? '', level.url) : null;
    const problem =
      url === null ? 'the default branch does not list it' : await fetchModule(clone, url, commit);
    if (url === null || problem !== null) {
      warn(clone, 'no-submodule', `the submodule ${path} was not checked out: ${problem}`);
      continue;
    }
    await checkOut(module, url, commit);
    await update(module, { ...level, url, trusted: commit, depth: level.depth + 1 });
  }
}

function resolveUrl(url: string, parentUrl: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]*:)?(.*)$/.exec(parentUrl) ?? [];
  return host + posix.join(path, url);
}

function refsOf(url: string): string {
  return `refs/modules/${shortHash(url)}/`;
}

/** Null, or why the commit cannot be had. The project may well build without it. */
async function fetchModule(clone: Clone, url: string, commit: string): Promise<string | null> {
  if (await findCommit(clone, commit)) return null;
  // As for `git submodule`, the address is not the user's own. It may be a path only where origin is one.
  const isLocal = clone.checkout.originAliases?.some((origin) => isLocalPath(origin));
  const flags = [
    ...(isLocal ? ['-c', 'protocol.file.allow=always'] : []),
    'fetch',
    ...FETCH_FLAGS,
    '--no-tags',
  ];
  const options = inMirror(clone, {
    timeoutMs: FETCH_TIMEOUT_MS,
    variables: { GIT_PROTOCOL_FROM_USER: '0' },
  });
  const fetch = (refspec: string): Promise<string> =>
    withMirrorLock(clone, () => git([...flags, '--', url, refspec], options));
  try {
    await fetch(`+refs/heads/*:${refsOf(url)}*`);
    if (!(await findCommit(clone, commit))) await fetch(commit);
    return null;
  } catch (error) {
    const isOurs =
      !(error instanceof OutsideCallError) || error instanceof DamageError || clone.signal?.aborted;
    if (isOurs) throw error;
    return error.message;
  }
}

async function checkOut(module: Repository, url: string, commit: string): Promise<void> {
  await putFolder(module.workdir);
  await setUpRepository(module);
  const branches = await listRefs(module.clone, [refsOf(url)]);
  await putRefs(
    module,
    new Map(branches.map(([ref, tip]) => [ref.replace(refsOf(url), 'refs/remotes/origin/'), tip])),
  );
  await moveHead(module, commit);
  await git(['read-tree', '--reset', '-u', commit], inWorktree(module));
}
