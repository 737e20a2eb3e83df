import { randomUUID } from 'node:crypto';
import { lstat, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makePrivateFolder, namesIn, readText, removeAll, unlessMissing } from '../state/files.ts';

/** False for a link to a folder. */
export async function isRealFolder(path: string): Promise<boolean> {
  return (await unlessMissing(lstat(path)))?.isDirectory() ?? false;
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(lstat(path))) !== null;
}

/** Null for a link, a pipe or a folder: what an agent left must not lead us to another file. */
export async function readPlainFile(path: string): Promise<Buffer | null> {
  return (await unlessMissing(lstat(path)))?.isFile() ? readFile(path) : null;
}

export async function readPlainText(path: string): Promise<string | null> {
  return (await readPlainFile(path))?.toString() ?? null;
}

/** True when a link or a file stands where a folder of this path should. */
export async function isBehindLink(root: string, path: string): Promise<boolean> {
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    const place = join(root, folder);
    if ((await exists(place)) && !(await isRealFolder(place))) return true;
  }
  return false;
}

/** Replaces whatever is there, and never writes through a link. */
export async function putFile(path: string, text: string): Promise<void> {
  const present = await unlessMissing(lstat(path));
  if (present?.isFile() && (await readText(path)) === text) return;
  if (present?.isDirectory()) await removeAll(path);
  const draft = `${path}.${randomUUID()}.tmp`;
  await writeFile(draft, text, { mode: 0o600 });
  await rename(draft, path);
}

export async function putFolder(path: string): Promise<void> {
  if (await isRealFolder(path)) return;
  await removeAll(path);
  await makePrivateFolder(path);
}

/** The folders that make a repository. Unlike `git init`, this is safe to cut off and takes no template. */
export async function putSkeleton(gitFolder: string): Promise<void> {
  for (const level of [[''], ['objects', 'refs', 'info', 'logs'], ['objects/info', 'objects/pack']]) {
    await Promise.all(level.map((path) => putFolder(join(gitFolder, path))));
  }
}

/** What a killed git leaves behind. Call it only under the lock that keeps our other processes out. */
export async function removeStaleLocks(gitFolder: string): Promise<void> {
  const refs = await readdir(join(gitFolder, 'refs'), { recursive: true, withFileTypes: true });
  const paths = [
    ...(await namesIn(gitFolder)).map((name) => join(gitFolder, name)),
    ...refs.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name)),
  ];
  await Promise.all(paths.filter((path) => /\.lock$|packed-refs\.new$/.test(path)).map(removeAll));
}
