// A worktree is a repository of its own that borrows the mirror's objects. An agent may do anything to
// it, so git runs there without credentials, and what we must know about it is kept outside.
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { GitSetting } from '../git/environment.ts';
import { type GitOptions, git, tryGit } from '../git/git.ts';
import { NO_PUSH_URL } from '../processes/without-credentials.ts';
import { readText, removeAll } from '../state/files.ts';
import { exists, putFile, putSkeleton, removeStaleLocks } from './repository-files.ts';
import { type Site, shortHash } from './site.ts';
import { configText } from './user-git.ts';

const recordSchema = z.object({
  /** The last commit that we checked out or made. Whatever lies on top of it is a draft. */
  tip: z.string(),
  /** The latest ancestor of `tip` that we know `origin` to have had. */
  base: z.string(),
  /** Commits of `origin` that the work may have merged in. */
  fetched: z.array(z.string()),
  /** Set while we rewrite the files: until it is cleared they are nobody's work. */
  resettingTo: z.string().nullable(),
  /** A push was refused, so the commits after `base` must not be offered again. */
  wasRefused: z.boolean(),
  /** Paths that are never committed. A folder ends in a slash. */
  copied: z.array(z.string()),
  installed: z.array(z.string()),
  /** Of the last good install. */
  fingerprints: z.array(z.string()),
  /** Set while an install runs. */
  untrackedBeforeInstall: z.array(z.string()).nullable(),
});
const FORMAT = { version: 1, schema: recordSchema };

export type WorktreeRecord = z.infer<typeof recordSchema>;

export interface Place {
  site: Site;
  id: string;
  workdir: string;
  gitFolder: string;
}

export interface Worktree extends Place {
  record: WorktreeRecord;
}

/** What decides the content of a commit, and what hooks commonly read. */
const INHERITED =
  /^(user\.(name|email)$|(author|committer|filter|hooks|secrets|i18n)\.|merge\..+\.driver$|core\.(autocrlf|eol|safecrlf|whitespace|excludesfile|attributesfile|filemode|symlinks|ignorecase|precomposeunicode)$)/;
const NEVER_OURS = ['hooks', 'commondir', 'config.worktree', 'info/attributes', 'info/grafts', 'shallow'];
const DRAFT_IDENTITY = {
  GIT_AUTHOR_NAME: 'agent-loop',
  GIT_AUTHOR_EMAIL: 'draft@agent-loop.invalid',
  GIT_COMMITTER_NAME: 'agent-loop',
  GIT_COMMITTER_EMAIL: 'draft@agent-loop.invalid',
};

export function placeOf(site: Site, name: string): Place {
  if (!/^[A-Za-z0-9][A-Za-z0-9-]{0,119}$/.test(name)) {
    throw new UsageError(`${JSON.stringify(name)} cannot name a worktree: use letters, digits and dashes`);
  }
  const workdir = join(site.worktreeRoot, name);
  return { site, id: `${name}-${shortHash(workdir)}`, workdir, gitFolder: join(workdir, '.git') };
}

function keyOf({ site, id }: Place): string[] {
  return ['worktrees', basename(site.folder), id];
}

export function readRecord(place: Place): Promise<WorktreeRecord | null> {
  return place.site.store.read(keyOf(place), FORMAT);
}

export async function updateRecord(tree: Worktree, change: Partial<WorktreeRecord>): Promise<void> {
  tree.record = { ...tree.record, ...change };
  await tree.site.store.write(keyOf(tree), FORMAT, tree.record);
}

export function deleteRecord(place: Place): Promise<void> {
  return place.site.store.delete(keyOf(place));
}

export function inWorktree({ site, workdir, gitFolder }: Place, stdin?: string): GitOptions {
  return {
    cwd: workdir,
    env: site.envWithoutCredentials,
    signal: site.signal,
    stdin,
    variables: {
      GIT_DIR: gitFolder,
      GIT_WORK_TREE: workdir,
      GIT_LITERAL_PATHSPECS: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_LFS_SKIP_SMUDGE: '1',
      ...DRAFT_IDENTITY,
    },
  };
}

/** Makes the repository, or undoes what was done to its set-up. Files, commits and the index stay. */
export async function reclaim(tree: Worktree): Promise<void> {
  const { site, gitFolder } = tree;
  await putSkeleton(gitFolder);
  await Promise.all(NEVER_OURS.map((path) => removeAll(join(gitFolder, path))));
  const shallow = await readText(join(site.mirror, 'shallow'));
  await Promise.all([
    removeStaleLocks(gitFolder),
    putFile(join(gitFolder, 'config'), configText(site.user, settingsOf(site))),
    putFile(join(gitFolder, 'objects/info/alternates'), `${join(site.mirror, 'objects')}\n`),
    shallow === null ? null : putFile(join(gitFolder, 'shallow'), shallow),
    writeExcludes(tree),
  ]);
  const head = await tryGit(['rev-parse', '--quiet', '--verify', 'HEAD^{commit}'], inWorktree(tree));
  if (head.exitCode !== 0) await putFile(join(gitFolder, 'HEAD'), `${tree.record.tip}\n`);
  // Without an index, a tracked file that is also ignored would look deleted.
  if (!(await exists(join(gitFolder, 'index')))) await git(['read-tree', 'HEAD'], inWorktree(tree));
}

function settingsOf(site: Site): GitSetting[] {
  return [
    ...site.user.settings.filter(([key]) => INHERITED.test(key)),
    ['core.bare', 'false'],
    ['core.hooksPath', devNull],
    ['core.fsmonitor', 'false'],
    ['core.sparseCheckout', 'false'],
    ['commit.gpgSign', 'false'],
    ['merge.verifySignatures', 'false'],
    ['rerere.enabled', 'false'],
    ['submodule.recurse', 'false'],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
    ['remote.origin.url', site.mirror],
    ['remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*'],
    ['remote.origin.pushurl', NO_PUSH_URL],
  ];
}

export async function writeExcludes({ site, gitFolder, record }: Worktree): Promise<void> {
  const usersOwn = (await readText(join(site.user.gitFolder, 'info/exclude'))) ?? '';
  const patterns = [...record.copied, ...record.installed].map(patternFor);
  await putFile(join(gitFolder, 'info/exclude'), `${[usersOwn, ...patterns].join('\n')}\n`);
}

/** The ignore pattern that matches this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Detaches HEAD there. The index and the files stay as they are. */
export async function moveHead(tree: Worktree, commit: string): Promise<void> {
  await git(['update-ref', '--no-deref', '-m', 'agent-loop', 'HEAD', commit], inWorktree(tree));
}

export async function isRebasing({ gitFolder }: Place): Promise<boolean> {
  return (await exists(join(gitFolder, 'rebase-merge'))) || exists(join(gitFolder, 'rebase-apply'));
}

/** Forgets a merge, cherry-pick, revert or rebase that is under way. */
export async function forgetOperations({ gitFolder }: Place): Promise<void> {
  const merging = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'MERGE_AUTOSTASH', 'AUTO_MERGE', 'SQUASH_MSG'];
  const replaying = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'sequencer', 'rebase-merge', 'rebase-apply'];
  await Promise.all([...merging, ...replaying].map((name) => removeAll(join(gitFolder, name))));
}
