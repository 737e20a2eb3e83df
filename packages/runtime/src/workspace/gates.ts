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

/** Each with the last line of its output, which an approval quotes. */
const passSchema = z.object({ key: z.string(), lastLine: z.string() });
const PASSES = { version: 1, schema: z.object({ passes: z.array(passSchema).default([]) }) };
const MAX_LINE = 2000;
const PASSES_KEPT = 200;
const WITH_IGNORED = '--ignored=matching';

/** Runs a gate, unless it has passed on the same files. */
export async function runGate(tree: Worktree, request: CommandRequest): Promise<CommandResult> {
  const { store, folder } = tree.clone;
  const storeKey = ['gate-passes', basename(folder)];
  const readPasses = async (): Promise<z.infer<typeof passSchema>[]> =>
    (await store.read(storeKey, PASSES))?.passes ?? [];
  const before = await changesIn(tree, WITH_IGNORED);
  const key = await keyOfRun(tree, request.command, before);
  const pass = (await readPasses()).find((each) => each.key === key);
  if (pass) return { ...REMEMBERED, output: pass.lastLine };

  const ours = await byproductsOf(tree);
  const theirs = new Set(before.map(({ path }) => path).filter((path) => !ours.has(path)));
  const result = await runCommand(tree.clone, request);
  // A tracked file that it changed may be the very fix that it asks for, so that is left to be committed.
  const made = (await changesIn(tree, WITH_IGNORED)).filter(
    ({ kind, path }) => (kind === 'untracked' || kind === 'ignored') && !theirs.has(path),
  );
  await noteByproducts(tree, made);
  if (key !== null && result.passed) {
    const lastLine = (result.output.trim().split('\n').at(-1) ?? '')
      .replaceAll(request.workdir, '.')
      .slice(-MAX_LINE);
    const passes = [{ key, lastLine }, ...(await readPasses())].slice(0, PASSES_KEPT);
    await store.write(storeKey, PASSES, { passes });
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
