// A lockfile that `install` rewrote, or a report that a gate left, is not the agent's change.
import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { tryGit } from '../git/git.ts';
import { stampOf } from '../git/status.ts';
import { parseJson } from '../state/files.ts';
import { isLockfile } from './fingerprint.ts';
import { updateRecord } from './record.ts';
import { readPlainFile, readPlainText } from './repository-files.ts';
import { inWorktree, type Worktree } from './worktree.ts';

const MANIFEST =
  /^(pnpm-workspace\.yaml|deno\.jsonc?|pyproject\.toml|Pipfile|Gemfile|.*\.gemspec|Cargo\.toml|go\.mod|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|.*\.(cs|fs|vb)proj|Directory\.Packages\.props)$/;
const DEPENDENCY_KEY = /dependencies|^(overrides|resolutions|workspaces|pnpm)$/i;

/** A lockfile goes by its content, since the agent's own install would rewrite it in the same way. */
async function stamp({ workdir }: Worktree, path: string): Promise<string> {
  const content = isLockfile(path) ? await readPlainFile(join(workdir, path)) : null;
  return content ? createHash('sha256').update(content).digest('hex') : stampOf(join(workdir, path));
}

export async function noteByproducts(tree: Worktree, made: readonly { path: string }[]): Promise<void> {
  if (made.length === 0) return;
  const untouched = await byproductsOf(tree);
  const stamps = new Map(tree.record.byproducts?.filter(([path]) => untouched.has(path) || isLockfile(path)));
  for (const { path } of made) stamps.set(path, await stamp(tree, path));
  await updateRecord(tree, { byproducts: [...stamps] });
}

/** Those that nobody has changed since. */
export async function byproductsOf(tree: Worktree): Promise<Set<string>> {
  const untouched = new Set<string>();
  for (const [path, noted] of tree.record.byproducts ?? []) {
    if ((await stamp(tree, path)) === noted) untouched.add(path);
  }
  return untouched;
}

/** Those of the changed files to leave out of a commit on `parent`. New dependencies bring their lockfile. */
export async function byproductsAmong(
  tree: Worktree,
  changed: string[],
  parent: string,
): Promise<Set<string>> {
  const byproducts = await byproductsOf(tree);
  const found = changed.filter((path) => byproducts.has(path));
  if (!found.some(isLockfile)) return new Set(found);
  for (const path of changed.filter((each) => !byproducts.has(each))) {
    if (await changesDependencies(tree, path, parent))
      return new Set(found.filter((each) => !isLockfile(each)));
  }
  return new Set(found);
}

async function changesDependencies(tree: Worktree, path: string, parent: string): Promise<boolean> {
  if (basename(path) !== 'package.json') return MANIFEST.test(basename(path));
  const before = await tryGit(['cat-file', 'blob', `${parent}:${path}`], inWorktree(tree));
  return dependenciesIn(before.stdout) !== dependenciesIn(await readPlainText(join(tree.workdir, path)));
}

function dependenciesIn(manifest: string | null): string {
  const fields = z.record(z.string(), z.unknown()).safeParse(parseJson(manifest?.trim() ?? null)).data ?? {};
  return JSON.stringify(Object.entries(fields).filter(([key]) => DEPENDENCY_KEY.test(key)));
}
