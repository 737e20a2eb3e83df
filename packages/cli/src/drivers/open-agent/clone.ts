import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { findCheckout } from '@agent-loop/runtime';
import type { Context } from '../../context.ts';
import { type Records, recordsOf } from './records.ts';

/** A context whose `cwd` is the root of the clone, with that clone's open loop. */
export interface Clone extends Context {
  records: Records;
}

/** Inside the clone, because that is what a tool's sandbox lets an agent write and what the guard covers. */
export function openWorktreeRoot(root: string): string {
  return join(root, '.agent-loop', 'worktrees');
}

export function turnsRoot(root: string): string {
  return join(root, '.agent-loop', 'turns');
}

/** The clone that holds one of our worktrees or turn files. */
function cloneAround(path: string): string | undefined {
  const outer = /^(.+)\/\.agent-loop\/(?:worktrees|turns)\//s.exec(path)?.[1];
  return outer && existsSync(join(outer, '.git')) ? outer : undefined;
}

/** The agent may be in one of our worktrees, which is a checkout of its own to git. */
export async function enterClone(context: Context, resultPath = ''): Promise<Clone> {
  const start = cloneAround(resultPath) ?? cloneAround(context.cwd) ?? context.cwd;
  const checkout = await findCheckout(start, context.env);
  if (!checkout) throw new UsageError('not in a git repository: run this in a clone of your repository');
  // The same object, because the command's exit code is read from it.
  return Object.assign(context, { cwd: checkout.root, records: recordsOf(context.store, checkout.root) });
}

/** Keeps our folders out of `git status` in a clone that `setup` has never seen. */
export async function hideFromGit(root: string): Promise<void> {
  for (const folder of [turnsRoot(root), openWorktreeRoot(root)]) {
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, '.gitignore'), '*\n');
  }
}
