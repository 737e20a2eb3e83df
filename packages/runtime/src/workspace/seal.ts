import { join } from 'node:path';
import { OutsideCallError } from '@agent-loop/core/internal';
import { gitFailure, showsDamage } from '../git/failures.ts';
import { git, tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import { inMirror } from './mirror.ts';
import { putFolder, readPlainFile } from './repository-files.ts';
import { parentFlags } from './staging.ts';
import { signsCommits } from './user-git.ts';
import { inWorktree, type Worktree } from './worktree.ts';

export interface Draft {
  /** The tree. */
  content: string;
  parents: string[];
  message: string;
}

/** Brings the files into the mirror, and makes the real commit there, where the signing key is at hand. */
export async function seal(tree: Worktree, draft: Draft, timeoutMs: number): Promise<string> {
  const { clone } = tree;
  await sendObjects(tree, draft);
  const isSigned = signsCommits(clone.user);
  const args = ['commit-tree', ...(isSigned ? ['-S'] : []), ...parentFlags(draft.parents), draft.content];
  const result = await tryGit(
    args,
    inMirror(clone, { stdin: draft.message.replaceAll('\0', ''), timeoutMs }),
  );
  if (result.exitCode === 0) return result.stdout.trim();
  const failure = gitFailure(args, result, clone.env);
  if (!isSigned || showsDamage(result)) throw failure;
  throw new OutsideCallError(
    `${failure.message}; unlock your signing key, so that it needs no prompt`,
    'credentials',
  );
}

/** As a pack, so that the mirror works out each object's name itself, and takes none on the agent's word. */
async function sendObjects(tree: Worktree, { content, parents }: Draft): Promise<void> {
  const folder = join(tree.gitFolder, 'outgoing');
  const revisions = [content, ...parents.map((parent) => `^${parent}^{tree}`)];
  const flags = ['--revs', '--local', '--quiet', '--window=0', '--compression=1'];
  await putFolder(folder);
  const name = await git(
    ['pack-objects', ...flags, join(folder, 'new')],
    inWorktree(tree, `${revisions.join('\n')}\n`),
  );
  const pack = await readPlainFile(join(folder, `new-${name.replace(/\W/g, '')}.pack`));
  await Promise.all([
    git(['unpack-objects', '-q'], inMirror(tree.clone, { stdin: pack ?? '' })),
    removeAll(folder),
  ]);
}
