import { access, constants, mkdir, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { gitFailure } from '../git/failures.ts';
import { git, splitOnNul, tryGit } from '../git/git.ts';
import { makePrivateFolder, namesIn, removeAll } from '../state/files.ts';
import { runWithoutCredentials } from './commands.ts';
import { inMirror, refOf } from './mirror.ts';
import { exists } from './repository-files.ts';
import { reclaim, type Worktree, type WorktreeFolder } from './worktree.ts';

export interface Hooks {
  has(name: string): Promise<boolean>;
  /** Resolves to null when the hook passes or there is none, else to what it said. */
  run(name: string, args?: string[], stdin?: string): Promise<string | null>;
}

/** The user's hooks. We run them, not git, so that they get no credentials and the signing key stays ours. */
export async function openHooks(tree: Worktree, timeoutMs: number): Promise<Hooks> {
  const { clone } = tree;
  const folder = await hooksFolder(tree);
  const has = (name: string): Promise<boolean> => isExecutable(join(folder, name));
  // Hooks stage and stash, so they may write to the repository.
  const reach = { read: [folder, copyOfHooks(tree), clone.user.hooksFolder], write: [tree.gitFolder] };

  async function run(name: string, args: string[] = [], stdin = ''): Promise<string | null> {
    if (!(await has(name))) return null;
    const request = {
      // Like git, the shell also runs a script that has no #! line.
      command: '/bin/sh',
      args: ['-c', '"$0" "$@"', join(folder, name), ...args],
      cwd: tree.workdir,
      // The hook of Git LFS has no credentials here, so we send its files ourselves.
      env: { GIT_LFS_SKIP_PUSH: '1' },
      stdin,
      timeoutMs,
    };
    const result = await runWithoutCredentials(clone, request, reach);
    await reclaim(tree);
    if (result.passed) return null;
    return `The ${name} hook ${result.timedOut ? 'passed its deadline' : 'refused'}:\n${result.output}`;
  }
  return { has, run };
}

export function copyOfHooks({ clone, id }: WorktreeFolder): string {
  return join(clone.folder, 'hooks', id);
}

function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    () => false,
  );
}

async function hooksFolder(tree: Worktree): Promise<string> {
  const { checkout, user } = tree.clone;
  const path = relative(checkout.root, user.hooksFolder);
  if (/^\.(\.|git)(\/|$)/.test(path)) return user.hooksFolder;

  // Hooks in the project's own files: neither the branch under work nor the user's may supply them.
  const copy = copyOfHooks(tree);
  const root = join(copy, 'project');
  // Husky's `.husky/_` holds generated stubs that call the tracked scripts one level up.
  const scripts = path.replace(/\/_$/, '') || '.';
  await removeAll(copy);
  await makePrivateFolder(join(root, scripts));
  await checkOutDefaultBranch(tree, scripts, { GIT_WORK_TREE: root, GIT_INDEX_FILE: join(copy, 'index') });
  const listUntracked = ['--literal-pathspecs', 'ls-files', '--others', '-z', '--', scripts];
  for (const file of splitOnNul(await git(listUntracked, { cwd: checkout.root, env: tree.clone.env }))) {
    await linkUnlessPresent(join(checkout.root, file), join(root, file));
  }
  // A hook may reach the rest of the project by a path from its own, as in `$(dirname $0)/../node_modules`.
  for (let level = scripts; level !== '.'; level = dirname(level)) {
    for (const name of await namesIn(join(tree.workdir, dirname(level)))) {
      await linkUnlessPresent(join(tree.workdir, dirname(level), name), join(root, dirname(level), name));
    }
  }
  return join(root, path);
}

async function checkOutDefaultBranch(
  { clone }: Worktree,
  path: string,
  variables: Record<string, string>,
): Promise<void> {
  const args = ['--literal-pathspecs', 'checkout', '--force', refOf(clone.defaultBranch), '--', path];
  const result = await tryGit(args, inMirror(clone, { variables }));
  if (result.exitCode !== 0 && !result.stderr.includes('did not match'))
    throw gitFailure(args, result, clone.env);
}

async function linkUnlessPresent(target: string, path: string): Promise<void> {
  if (await exists(path)) return;
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}
