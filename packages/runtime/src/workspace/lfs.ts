// Git LFS talks to its server from the mirror alone. A worktree finds the files there, as it does objects.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { lstat, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { OutsideCallError } from '@agent-loop/core/internal';
import { git, tryGit } from '../git/git.ts';
import { makePrivateFolder, removeAll, unlessMissing } from '../state/files.ts';
import { type Clone, warn } from './clone.ts';
import { FETCH_TIMEOUT_MS } from './fetch.ts';
import { inMirror, refOf } from './mirror.ts';
import { exists, readPlainText } from './repository-files.ts';
import type { Worktree } from './worktree.ts';

const POINTER_OID = /^oid sha256:([\da-f]{64})$/gm;

export function hasLfs({ user }: Clone): boolean {
  return user.settings.some(([key]) => key === 'filter.lfs.clean' || key === 'filter.lfs.process');
}

/** Brings the large files of these commits into the mirror. */
export async function fetchLfs(clone: Clone, commits: readonly string[]): Promise<void> {
  if (!hasLfs(clone)) return;
  const search = ['grep', '--quiet', 'filter=lfs', ...commits, '--', ':(glob)**/.gitattributes'];
  if ((await tryGit(search, inMirror(clone))).exitCode === 0)
    await lfs(clone, ['fetch', 'origin', ...commits]);
}

export async function warnOfMissingLfs({ clone, workdir }: Worktree): Promise<void> {
  if (hasLfs(clone) || !(await readPlainText(join(workdir, '.gitattributes')))?.includes('filter=lfs'))
    return;
  warn(
    clone,
    'no-lfs',
    'this project uses Git LFS, whose files stay pointers until you run `git lfs install`',
  );
}

/** Sends the large files that these added lines point to. */
export async function pushLfs(tree: Worktree, added: ReadonlyMap<string, string>): Promise<void> {
  if (!hasLfs(tree.clone)) return;
  const oids = new Set(
    [...added.values()].flatMap((text) => [...text.matchAll(POINTER_OID)].map(([, oid = '']) => oid)),
  );
  const present: string[] = [];
  // One that the worktree lacks was not made there: it is a copy of a pointer, or only looks like one.
  for (const oid of oids) if (await copyToMirror(tree, oid)) present.push(oid);
  if (present.length > 0) await lfs(tree.clone, ['push', '--object-id', 'origin', ...present]);
}

async function copyToMirror({ clone, gitFolder }: Worktree, oid: string): Promise<boolean> {
  const path = join('lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
  const [source, target] = [join(gitFolder, path), join(clone.mirror, path)];
  if (await exists(target)) return true;
  if (!(await unlessMissing(lstat(source)))?.isFile()) return false;
  const draft = `${target}.${randomUUID()}.tmp`;
  const hash = createHash('sha256');
  await makePrivateFolder(dirname(target));
  await pipeline(
    createReadStream(source).on('data', (chunk) => hash.update(chunk)),
    createWriteStream(draft),
  );
  if (hash.digest('hex') !== oid) {
    await Promise.all([removeAll(draft), removeAll(source)]);
    throw new OutsideCallError(
      `the Git LFS object ${oid} is damaged: have its file written again`,
      'refused',
    );
  }
  await rename(draft, target);
  return true;
}

/** The server is the one that the user or the default branch names, never one that the work names. */
async function lfs(clone: Clone, args: string[]): Promise<void> {
  const blob = `${refOf(clone.defaultBranch)}:.lfsconfig`;
  const listed = await tryGit(
    ['config', '--blob', blob, '--get-regexp', '^lfs\\.(push)?url$'],
    inMirror(clone),
  );
  const settings = [...listed.stdout.matchAll(/^(\S+) (.+)$/gm)]
    .filter(([, key]) => !clone.user.settings.some(([own]) => own === key))
    .flatMap(([, key, value]) => ['-c', `${key}=${value}`]);
  const storage = ['-c', `lfs.storage=${join(clone.mirror, 'lfs')}`];
  await git([...settings, ...storage, 'lfs', ...args], inMirror(clone, { timeoutMs: FETCH_TIMEOUT_MS }));
}
