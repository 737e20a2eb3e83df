import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { CheckoutEdits, CommitFacts } from '@agent-loop/core/internal';
import { makePrivateFolder } from '../state/files.ts';
import { commitEdits } from './commit.ts';
import { type CheckoutEditsOptions, inertGit, PLAIN_DIFF, stage, withStaged } from './local-git.ts';
import { readState } from './state.ts';

export function createCheckoutEdits(options: CheckoutEditsOptions): CheckoutEdits {
  return {
    state: () => readState(options),
    commitFacts: (commit) => commitFacts(options, commit),
    pendingDiff: (paths) =>
      withStaged(options, paths, async (variables) => {
        // With --text, no .gitattributes can hide a change.
        const args = ['diff-index', '--cached', ...PLAIN_DIFF, '--text', '-M', 'HEAD'];
        return `${await inertGit(options, args, { variables })}\n`;
      }),
    commitEdits: (request) => commitEdits(options, request),
    setAside: ({ name, paths }) => setAside(options, name, paths),
  };
}

async function commitFacts(options: CheckoutEditsOptions, commit: string): Promise<CommitFacts> {
  const [facts, diff] = await Promise.all([
    inertGit(options, ['rev-list', '--max-count=1', '--no-commit-header', '--format=%P%n%B', commit, '--']),
    inertGit(options, ['diff-tree', '--no-commit-id', '-r', '-M', ...PLAIN_DIFF, commit, '--']),
  ]);
  const [parents = '', ...message] = facts.split('\n');
  return { parents: parents.split(' '), message: message.join('\n'), diff: `${diff}\n` };
}

async function setAside(options: CheckoutEditsOptions, name: string, paths: string[]): Promise<string> {
  const folder = resolve(options.home, 'patches');
  const patch = join(folder, `${name}.patch`);
  // After a kill the files may be half restored, and the first patch is the whole one.
  if (!existsSync(patch)) {
    await makePrivateFolder(folder);
    const args = ['diff-index', '--cached', ...PLAIN_DIFF, '--binary', `--output=${patch}.part`, 'HEAD'];
    await withStaged(options, paths, (variables) => inertGit(options, args, { variables }));
    await rename(`${patch}.part`, patch);
  }
  const { changes } = await readState(options);
  const changed = paths.filter((path) => changes.some((change) => change.path === path));
  if (changed.length > 0) {
    await stage(options, changed);
    await inertGit(options, ['restore', '--source=HEAD', '--staged', '--worktree', '--', ...changed]);
  }
  return patch;
}
