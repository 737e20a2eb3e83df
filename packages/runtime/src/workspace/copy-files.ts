import { constants, copyFile, mkdir, readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { git, splitOnNul } from '../git/git.ts';
import { namesIn, removeAll, unlessMissing } from '../state/files.ts';
import { type Clone, warn } from './clone.ts';
import { updateRecord } from './record.ts';
import { isBehindLink, isRealFolder } from './repository-files.ts';
import { inWorktree, type Worktree, writeExcludes } from './worktree.ts';

const MAX_FILES = 2000;
/** `**` and a copied folder do not reach into these. */
const NOT_SEARCHED = ['.git', '.agent-loop', 'node_modules'];

export async function copyFiles(tree: Worktree, patterns: readonly string[]): Promise<void> {
  if (patterns.length === 0) return;
  const { clone, workdir } = tree;
  const tracked = new Set(splitOnNul(await git(['ls-files', '-z'], inWorktree(tree))));
  const paths = new Set<string>();
  for (const pattern of patterns) {
    const matches = await filesMatching(clone, pattern);
    const untracked = matches.filter((path) => !tracked.has(path));
    if (matches.length === 0) skip(clone, pattern, 'no such file is inside the checkout');
    else if (untracked.length === 0) skip(clone, pattern, 'git tracks it');
    for (const path of untracked) {
      if (await isRedirected(workdir, path)) skip(clone, path, 'the branch has a link or a file in its way');
      else paths.add(path);
    }
  }
  if (paths.size > MAX_FILES) {
    throw new UsageError(`copy-files names over ${MAX_FILES} files: narrow it, or let \`install\` make them`);
  }
  // Recorded first, so that no crash leaves a copy that could be committed.
  await updateRecord(tree, { copied: [...new Set([...tree.record.copied, ...paths])] });
  await writeExcludes(tree);
  for (const path of paths) {
    const target = join(workdir, path);
    await mkdir(dirname(target), { recursive: true });
    await removeAll(target);
    await copyFile(join(clone.checkout.root, path), target, constants.COPYFILE_EXCL);
  }
}

function skip(clone: Clone, what: string, reason: string): void {
  warn(clone, 'file-not-copied', `copy-files: ${what} was not copied, because ${reason}`);
}

async function isRedirected(workdir: string, path: string): Promise<boolean> {
  return (await isRealFolder(join(workdir, path))) || isBehindLink(workdir, path);
}

async function filesMatching(clone: Clone, pattern: string): Promise<string[]> {
  const root = await realpath(clone.checkout.root);
  const segments = posix.normalize(pattern.trim().replaceAll('\\', '/')).split('/');
  if (segments[0] === '' || segments[0] === '..') return [];
  let paths = ['.'];
  for (const segment of segments.filter(Boolean)) {
    paths = (await Promise.all(paths.map((path) => expand(clone, path, segment)))).flat();
  }
  const files: string[] = [];
  for (const path of new Set((await Promise.all(paths.map((path) => andBelow(clone, path)))).flat())) {
    const source = await unlessMissing(realpath(join(root, path)));
    const isInside = source?.startsWith(`${root}/`) && !`${source.slice(root.length)}/`.includes('/.git/');
    if (source && isInside && (await stat(source)).isFile()) files.push(path);
  }
  return files;
}

async function expand(clone: Clone, folder: string, segment: string): Promise<string[]> {
  if (segment === '**') return andBelow(clone, folder);
  if (!/[*?]/.test(segment)) return [join(folder, segment)];
  const literal = segment.replace(/[.+^${}()|[\]]/g, '\\$&');
  const name = new RegExp(`^${literal.replaceAll('?', '.').replace(/\*+/g, '.*')}$`);
  const names = await namesIn(join(clone.checkout.root, folder));
  return names
    .filter((each) => name.test(each) && !NOT_SEARCHED.includes(each))
    .map((each) => join(folder, each));
}

/** The path and everything under it. Links to folders are not followed. */
async function andBelow(clone: Clone, path: string): Promise<string[]> {
  const place = join(clone.checkout.root, path);
  if (place === clone.worktreeRoot || !(await isRealFolder(place))) return [path];
  const names = (await readdir(place)).filter((name) => !NOT_SEARCHED.includes(name));
  return [path, ...(await Promise.all(names.map((name) => andBelow(clone, join(path, name))))).flat()];
}
