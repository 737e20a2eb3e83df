import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import type { CommandRequest, CommandResult } from '@agent-loop/core/internal';
import * as z from 'zod';
import { git } from '../git/git.ts';
import type { Change } from '../git/status.ts';
import { byproductsOf, noteByproducts } from './byproducts.ts';
import { REMEMBERED, runCommand } from './commands.ts';
import { readPlainFile } from './repository-files.ts';
import { privatePaths } from './staging.ts';
import { changesIn, inWorktree, type Worktree } from './worktree.ts';

const PASSES = { version: 1, schema: z.object({ keys: z.array(z.string()) }) };
const PASSES_KEPT = 200;
const WITH_IGNORED = '--ignored=matching';

/** Runs a gate, unless it has passed on the same files. */
export async function runGate(tree: Worktree, request: CommandRequest): Promise<CommandResult> {
  const { store, folder } = tree.clone;
  const storeKey = ['gate-passes', basename(folder)];
  const readPasses = async (): Promise<string[]> => (await store.read(storeKey, PASSES))?.keys ?? [];
  const before = await changesIn(tree, WITH_IGNORED);
  const key = await keyOfRun(tree, request.command, before);
  if (key !== null && (await readPasses()).includes(key)) return REMEMBERED;

  const ours = await byproductsOf(tree);
  const theirs = new Set(before.map(({ path }) => path).filter((path) => !ours.has(path)));
  const result = await runCommand(tree.clone, request);
  // A tracked file that it changed may be the very fix that it asks for, so that is left to be committed.
  const made = (await changesIn(tree, WITH_IGNORED)).filter(
    ({ kind, path }) => (kind === 'untracked' || kind === 'ignored') && !theirs.has(path),
  );
  await noteByproducts(tree, made);
  if (key !== null && result.passed) {
    await store.write(storeKey, PASSES, { keys: [key, ...(await readPasses())].slice(0, PASSES_KEPT) });
  }
  return result;
}

/** A hash of what the gate's answer depends on. Null while the files are not those of a commit. */
async function keyOfRun(tree: Worktree, command: string, changes: Change[]): Promise<string | null> {
  const { record, clone } = tree;
  const byproducts = await byproductsOf(tree);
  const isPrivate = privatePaths(record);
  const others = changes.filter(({ path }) => !byproducts.has(path) && !isPrivate(path));
  if (others.some(({ kind }) => kind !== 'ignored')) return null;
  const content = await git(['rev-parse', 'HEAD^{tree}'], inWorktree(tree));
  // An ignored file of the agent's may be why it passes, so such a pass says nothing of another worktree.
  const scope = others.length > 0 ? tree.id : null;
  const installed = record.fingerprints.length > 0 && record.lastInstall?.command;
  const hash = createHash('sha256').update(
    JSON.stringify([command, content, scope, installed, clone.sandbox !== null]),
  );
  for (const path of record.copied) {
    hash.update(`\0${path}\0`).update((await readPlainFile(join(tree.workdir, path))) ?? '');
  }
  return hash.digest('hex');
}
