import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { WorkingCopy } from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import { parseStatus, STATUS, stampOf } from '../git/status.ts';
import { namesIn } from '../state/files.ts';
import { type CheckoutEditsOptions, inertGit, unprivileged } from './local-git.ts';

/** Settings that start no program, and that a push or another worktree changes in passing. */
const HARMLESS_SETTING = /^branch\./;

export async function readState(options: CheckoutEditsOptions): Promise<WorkingCopy> {
  // Git would look into a submodule with a config that a contained agent may have written.
  const flags = ['--branch', '--no-ahead-behind', ...(options.sandbox ? ['--ignore-submodules=dirty'] : [])];
  const [status, setup] = await Promise.all([
    inertGit(options, ['--no-optional-locks', ...STATUS, ...flags]),
    readSetup(options),
  ]);
  const header = (name: string): string => new RegExp(`(?:^|\\0)# ${name} ([^\\0]*)`).exec(status)?.[1] ?? '';
  const paths = new Set(parseStatus(status).map(({ path }) => path));
  const changes = await Promise.all(
    [...paths].map(async (path) => ({ path, stamp: await stampOf(join(options.checkout.root, path)) })),
  );
  const branch = header('branch.head');
  return { branch: branch === '(detached)' ? null : branch, head: header('branch.oid'), changes, setup };
}

/** A hash of everything through which git could be made to start a program. */
export async function readSetup(options: CheckoutEditsOptions): Promise<string> {
  const [list, hooks] = await Promise.all([
    git(['config', '--list', '--show-scope', '-z'], unprivileged(options)),
    git(['rev-parse', '--git-path', 'hooks'], unprivileged(options)),
  ]);
  const hash = createHash('sha256');
  for (const [entry, scope, setting = ''] of list.matchAll(/([^\0]*)\0([^\0]*)\0/g)) {
    if (scope !== 'command' && !HARMLESS_SETTING.test(setting)) hash.update(entry);
  }
  const folder = resolve(options.checkout.root, hooks);
  // Husky's `.husky/_` holds stubs that call the scripts one level up.
  for (const each of basename(folder) === '_' ? [folder, dirname(folder)] : [folder]) {
    for (const name of (await namesIn(each).catch(() => [])).sort()) {
      const file = await stat(join(each, name)).catch(() => null);
      if (file?.isFile()) hash.update(`${name}\0${file.mode}\0`).update(await readFile(join(each, name)));
    }
  }
  return hash.digest('hex');
}
