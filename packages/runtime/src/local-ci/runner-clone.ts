import { readFile, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { resolve } from 'node:path';
import { type Reporter, UsageError } from '@agent-loop/core/internal';
import { type GitOptions, git, tryGit } from '../git/git.ts';

/** An earlier gate could have left either behind. */
const NO_HOOKS = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false'];

/** The commit that the pull request's ref is at. This is the one git command that has credentials. */
export async function fetchPull(number: number, options: GitOptions): Promise<string> {
  await git(
    [
      ...NO_HOOKS,
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-recurse-submodules',
      'origin',
      `refs/pull/${number}/head`,
    ],
    options,
  );
  return git(['rev-parse', 'FETCH_HEAD'], options);
}

/** Ignored files stay, so that an install lasts from one head to the next. */
export async function forceCheckout(commit: string, options: GitOptions): Promise<void> {
  await git(
    [...NO_HOOKS, 'checkout', '--quiet', '--force', '--no-recurse-submodules', '--detach', commit],
    options,
  );
  await git([...NO_HOOKS, 'clean', '--quiet', '--force', '-d'], options);
}

/** The runner leaves HEAD detached, so what is loose on a branch is a person's work. */
export async function protectLooseWork(options: GitOptions, reporter: Reporter): Promise<void> {
  if ((await tryGit(['symbolic-ref', '--quiet', 'HEAD'], options)).exitCode !== 0) return;
  const status = await git([...NO_HOOKS, 'status', '--porcelain', '--untracked-files=normal'], options);
  if (status === '') return;
  if (status.split('\n').some((line) => !line.startsWith('??'))) {
    throw new UsageError(
      'this clone has uncommitted changes, which a run would erase: use a clone of its own',
    );
  }
  await git(
    [...NO_HOOKS, 'stash', 'push', '--quiet', '--include-untracked', '-m', 'before local-ci'],
    options,
  );
  const message = 'untracked files were moved to the stash; `git stash pop` brings them back';
  reporter.report({ level: 'warning', event: 'stashed', message });
}

/** Undoes what `work` writes to the clone's git config, which the next fetch would obey with credentials. */
export async function keepingGitConfig<Value>(
  options: GitOptions,
  work: () => Promise<Value>,
): Promise<Value> {
  const path = resolve(options.cwd, await git(['rev-parse', '--git-path', 'config'], options));
  const before = await readFile(path);
  try {
    return await work();
  } finally {
    if (!before.equals(await readFile(path))) await writeFile(path, before);
  }
}
