// The mirror is the only repository in which git runs with credentials. It has no working files and no
// hooks, and takes its config from the user's checkout alone.
import { devNull } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { type GitSetting, withGitSettings } from '../git/environment.ts';
import { type GitOptions, git, tryGit } from '../git/git.ts';
import { withLock } from '../state/lock.ts';
import { putFile, putSkeleton, removeStaleLocks } from './repository-files.ts';
import type { Site } from './site.ts';
import { configText } from './user-git.ts';

/** These describe the checkout itself, or would change what we fetch, push or parse. */
const NOT_INHERITED =
  /^(core\.(bare|worktree|repositoryformatversion|sparse\w+|splitindex)$|(extensions|include|includeif|remote|branch|submodule|push|fetch|gc|maintenance|diff|log|color|format)\.)/;
const ORIGIN_SETTING = /^remote\.origin\.(url|pushurl|proxy|proxyauthmethod|uploadpack|receivepack|vcs)$/;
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
const FETCH_TIMEOUT_MS = 30 * 60_000;

export function inMirror(site: Site, more: Partial<GitOptions> = {}): GitOptions {
  const inherited = site.user.settings.filter(
    ([key]) => !NOT_INHERITED.test(key) || ORIGIN_SETTING.test(key),
  );
  return {
    // A relative origin, key or credential file means what it means for the user.
    cwd: site.checkout.root,
    env: withGitSettings(site.env, [...inherited, ...OVERRIDES]),
    signal: site.signal,
    ...more,
    variables: {
      GIT_DIR: site.mirror,
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      ...more.variables,
    },
  };
}

/** Makes the mirror, or puts its config back as we wrote it. */
export async function restoreMirror(site: Site): Promise<void> {
  await withLock(join(site.folder, 'setup.lock'), site.signal, async () => {
    await putSkeleton(site.mirror);
    await putFile(join(site.mirror, 'HEAD'), 'ref: refs/heads/agent-loop/none\n');
    await putFile(join(site.mirror, 'config'), configText(site.user, [['core.bare', 'true']]));
  });
}

/** For whatever moves the mirror's refs. */
export function withMirrorLock<Value>(site: Site, work: () => Promise<Value>): Promise<Value> {
  return withLock(join(site.folder, 'mirror.lock'), site.signal, async () => {
    await removeStaleLocks(site.mirror);
    return work();
  });
}

/** The tip of each of these branches that `origin` has. */
export async function fetchBranches(site: Site, branches: readonly string[]): Promise<Map<string, string>> {
  if (!site.checkout.originUrl) {
    throw new UsageError('this checkout has no remote named origin: add it with `git remote add origin URL`');
  }
  const refs = [...new Set(branches)].map(refOf);
  // A pattern that matches nothing is no error, as a plain name would be, and it prunes a deleted branch.
  const refspecs = refs.map((ref) => `+${ref}*:${ref}*`);
  const flags = [
    '--quiet',
    '--prune',
    '--update-shallow',
    '--no-recurse-submodules',
    '--no-write-fetch-head',
  ];
  const listing = await withMirrorLock(site, async () => {
    await git(['fetch', ...flags, 'origin', ...refspecs], inMirror(site, { timeoutMs: FETCH_TIMEOUT_MS }));
    return git(['for-each-ref', '--format=%(objectname) %(refname)', ...refs], inMirror(site));
  });
  const tips = new Map<string, string>();
  for (const line of listing.split('\n')) {
    const [commit = '', ref = ''] = line.split(' ');
    if (refs.includes(ref)) tips.set(ref.slice('refs/heads/'.length), commit);
  }
  return tips;
}

export function refOf(branch: string): string {
  if (/^$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|^\/|\/$/u.test(branch)) {
    throw new UsageError(`${JSON.stringify(branch)} is not a name that git allows for a branch`);
  }
  return `refs/heads/${branch}`;
}

/** False also for a commit that the mirror does not have. */
export async function isAncestor(site: Site, ancestor: string, descendant: string): Promise<boolean> {
  if (ancestor === descendant) return true;
  const args = ['merge-base', '--is-ancestor', '--end-of-options', ancestor, descendant];
  return (await tryGit(args, inMirror(site))).exitCode === 0;
}

export async function isInAny(site: Site, commit: string, tips: Iterable<string>): Promise<boolean> {
  for (const tip of new Set(tips)) {
    if (await isAncestor(site, commit, tip)) return true;
  }
  return false;
}

export async function checkIdentity(site: Site): Promise<void> {
  // Without this, git makes an address up from the names of the account and the machine.
  const strict = site.env.EMAIL ? [] : ['-c', 'user.useConfigOnly=true'];
  const answers = await Promise.all(
    ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'].map((name) =>
      tryGit([...strict, 'var', name], inMirror(site)),
    ),
  );
  if (answers.every((answer) => answer.exitCode === 0)) return;
  throw new UsageError(
    'git has no identity to commit with: run `git config --global user.name "NAME"` and `git config --global user.email ADDRESS`',
  );
}
