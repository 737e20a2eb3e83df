import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { CommandRequest, CommandResult } from '@agent-loop/core/internal';
import { git, splitOnNul } from '../git/git.ts';
import { noteByproducts } from './byproducts.ts';
import { REMEMBERED, runCommand } from './commands.ts';
import { lockfileFingerprint } from './fingerprint.ts';
import { updateRecord } from './record.ts';
import { exists } from './repository-files.ts';
import { changesIn, inWorktree, type Worktree, writeExcludes } from './worktree.ts';

/** Whatever appears in these later is no source either. */
const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor', '__pycache__', '.git'];
const MAX_FILES_NAMED = 200;

export async function install(tree: Worktree, request: CommandRequest): Promise<CommandResult> {
  const { command, timeoutMs } = request;
  const { env, run } = inWorktree(tree);
  const fingerprint = (): Promise<string> => lockfileFingerprint({ ...request, env, run });
  const before = await fingerprint();
  if (tree.record.fingerprints.includes(before) && (await isIntact(tree))) return REMEMBERED;

  await updateRecord(tree, {
    fingerprints: [],
    lastInstall: { command, timeoutMs },
    untrackedBeforeInstall: await untrackedPaths(tree),
    changedBeforeInstall: (await changesIn(tree)).map(({ path }) => path),
  });
  const result = await runCommand(tree.clone, request);
  await noteInstalledFiles(tree);
  // An install may rewrite its lockfile, and a clean checkout puts it back: neither calls for another.
  if (result.passed) await updateRecord(tree, { fingerprints: [before, await fingerprint()] });
  return result;
}

async function isIntact({ workdir, record }: Worktree): Promise<boolean> {
  return (await Promise.all(record.installed.map((path) => exists(join(workdir, path))))).every(Boolean);
}

/** Records what the last install made or rewrote, also when a crash cut it off. */
export async function noteInstalledFiles(tree: Worktree): Promise<void> {
  const { untrackedBeforeInstall: before, installed } = tree.record;
  if (before === null) return;
  const others = before.filter((path) => !installed.includes(path));
  const wasOthers = (path: string): boolean =>
    others.some((other) => other === path || isUnder(other, path) || isUnder(path, other));
  const isDependencies = (path: string): boolean => DEPENDENCY_FOLDERS.includes(basename(path));
  const made = (await untrackedPaths(tree)).filter(
    (path) => !wasOthers(path) || (isDependencies(path) && basename(path) !== 'vendor'),
  );
  const { changedBeforeInstall } = tree.record;
  if (changedBeforeInstall !== undefined) {
    const rewritten = (await changesIn(tree)).filter(
      ({ kind, path }) => kind === 'tracked' && !changedBeforeInstall.includes(path),
    );
    await noteByproducts(tree, rewritten);
  }
  await updateRecord(tree, {
    installed: made,
    untrackedBeforeInstall: null,
    changedBeforeInstall: undefined,
  });
  await writeExcludes(tree);
}

function isUnder(path: string, folder: string): boolean {
  return folder.endsWith('/') && path.startsWith(folder);
}

/** Ignored ones too. A small folder is listed file by file, since an agent may add its own work to it. */
async function untrackedPaths(tree: Worktree): Promise<string[]> {
  const entries = splitOnNul(await git(['ls-files', '--others', '--directory', '-z'], inWorktree(tree)));
  return (await Promise.all(entries.map((entry) => itemise(tree.workdir, entry)))).flat();
}

async function itemise(workdir: string, path: string): Promise<string[]> {
  if (!path.endsWith('/') || DEPENDENCY_FOLDERS.includes(basename(path))) return [path];
  const paths: string[] = [];
  for (const entry of await readdir(join(workdir, path), { withFileTypes: true })) {
    paths.push(...(await itemise(workdir, `${path}${entry.name}${entry.isDirectory() ? '/' : ''}`)));
    if (paths.length > MAX_FILES_NAMED) return [path];
  }
  return paths;
}
