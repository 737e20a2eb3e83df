// The mirror is the only repository in which git runs with credentials. It has no working files and no
// hooks, and takes its config from the user's checkout alone.
import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { type GitSetting, withGitSettings } from '../git/environment.ts';
import { gitFailure, showsDamage } from '../git/failures.ts';
import { type GitOptions, tryGit } from '../git/git.ts';
import { readText } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import type { Clone } from './clone.ts';
import { isRealFolder, putFile, putSkeleton, removeStaleLocks } from './repository-files.ts';
import { configText } from './user-git.ts';

/** These describe the checkout itself, or would change what we fetch, push or parse. */
const NOT_INHERITED =
  /^(core\.(bare|worktree|repositoryformatversion|sparse\w+|splitindex)$|(extensions|include|includeif|remote|branch|submodule|push|fetch|gc|maintenance|diff|log|color|format)\.)/;
const ORIGIN_SETTING =
  /^remote\.origin\.(url|pushurl|lfsurl|lfspushurl|proxy|proxyauthmethod|uploadpack|receivepack|vcs)$/;
const OVERRIDES: GitSetting[] = [
  ['core.hooksPath', devNull],
  ['core.fsmonitor', 'false'],
  ['core.attributesFile', devNull],
  ['core.quotePath', 'false'],
  // Worktrees borrow the mirror's objects, so none may ever go.
  ['gc.pruneExpire', 'never'],
  ['gc.cruftPacks', 'true'],
  ['gc.autoDetach', 'false'],
];

export function inMirror(clone: Clone, more: Partial<GitOptions> = {}): GitOptions {
  const inherited = clone.user.settings.filter(
    ([key]) => !NOT_INHERITED.test(key) || ORIGIN_SETTING.test(key),
  );
  return {
    // A relative origin, key or credential file means what it means for the user.
    cwd: clone.checkout.root,
    env: withGitSettings(clone.env, [...inherited, ...OVERRIDES]),
    signal: clone.signal,
    ...more,
    variables: {
      GIT_DIR: clone.mirror,
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      ...more.variables,
    },
  };
}

/** Makes the mirror, or puts its config back as we wrote it. */
export async function restoreMirror(clone: Clone): Promise<void> {
  const idFile = join(clone.mirror, 'agent-loop-id');
  const files = {
    HEAD: 'ref: refs/heads/agent-loop/none\n',
    config: configText(clone.user, [['core.bare', 'true']]),
  };
  const [id, ...areWhole] = await Promise.all([
    readText(idFile),
    ...Object.entries(files).map(async ([name, text]) => (await readText(join(clone.mirror, name))) === text),
    ...['objects/pack', 'refs'].map((name) => isRealFolder(join(clone.mirror, name))),
  ]);
  if (id && areWhole.every(Boolean)) {
    clone.mirrorId = id;
    return;
  }
  await withLock(join(clone.folder, 'setup.lock'), clone.signal, async () => {
    await putSkeleton(clone.mirror);
    for (const [name, text] of Object.entries(files)) await putFile(join(clone.mirror, name), text);
    clone.mirrorId = (await readText(idFile)) || randomUUID();
    await putFile(idFile, clone.mirrorId);
  });
}

/** For whatever moves the mirror's refs. */
export function withMirrorLock<Value>(clone: Clone, work: () => Promise<Value>): Promise<Value> {
  return withLock(join(clone.folder, 'mirror.lock'), clone.signal, async () => {
    await removeStaleLocks(clone.mirror);
    return work();
  });
}

export function refOf(branch: string): string {
  if (/^$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|^\/|\/$/u.test(branch)) {
    throw new UsageError(`${JSON.stringify(branch)} is not a name that git allows for a branch`);
  }
  return `refs/heads/${branch}`;
}

/** False also for a commit that the mirror does not have. */
export async function isAncestor(clone: Clone, ancestor: string, descendant: string): Promise<boolean> {
  if (ancestor === descendant) return true;
  const args = ['merge-base', '--is-ancestor', '--end-of-options', ancestor, descendant];
  const result = await tryGit(args, inMirror(clone));
  if (showsDamage(result)) throw gitFailure(args, result, clone.env);
  return result.exitCode === 0;
}

/** The full name of a commit, if the mirror has it. */
export async function findCommit(clone: Clone, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
  return (await tryGit(args, inMirror(clone))).stdout.trim() || undefined;
}

export async function isInAny(clone: Clone, commit: string, tips: Iterable<string>): Promise<boolean> {
  for (const tip of new Set(tips)) {
    if (await isAncestor(clone, commit, tip)) return true;
  }
  return false;
}

export async function checkIdentity(clone: Clone): Promise<void> {
  if (clone.hasIdentity) return;
  // Without this, git makes an address up from the names of the account and the machine.
  const strict = clone.env.EMAIL ? [] : ['-c', 'user.useConfigOnly=true'];
  const answers = await Promise.all(
    ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'].map((name) =>
      tryGit([...strict, 'var', name], inMirror(clone)),
    ),
  );
  clone.hasIdentity = answers.every((answer) => answer.exitCode === 0);
  if (clone.hasIdentity) return;
  throw new UsageError(
    'git has no identity to commit with: run `git config --global user.name "NAME"` and `git config --global user.email ADDRESS`',
  );
}
