// A worktree is a repository of its own that borrows the mirror's objects. An agent may do anything to
// it, so git runs there without credentials, and what we must know about it is kept outside.
import { devNull } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { runContained } from '../contain/run-contained.ts';
import type { GitSetting } from '../git/environment.ts';
import { type GitOptions, git, tryGit } from '../git/git.ts';
import { type Change, parseStatus, STATUS } from '../git/status.ts';
import { NO_PUSH_URL } from '../processes/without-credentials.ts';
import { namesIn, readText, removeAll } from '../state/files.ts';
import type { Clone } from './clone.ts';
import { shortHash } from './folder-names.ts';
import type { WorktreeRecord } from './record.ts';
import { exists, putFile, putSkeleton, readPlainText, removeStaleLocks } from './repository-files.ts';
import { configText } from './user-git.ts';

export interface WorktreeFolder {
  clone: Clone;
  id: string;
  workdir: string;
  gitFolder: string;
}

export interface Worktree extends WorktreeFolder {
  record: WorktreeRecord;
}

/** What decides the content of a commit, and what hooks commonly read. */
const INHERITED =
  /^(user\.(name|email)$|(author|committer|filter|hooks|secrets|i18n)\.|merge\..+\.driver$|core\.(autocrlf|eol|safecrlf|whitespace|excludesfile|attributesfile|filemode|symlinks|ignorecase|precomposeunicode)$)/;
const NEVER_OURS = ['hooks', 'commondir', 'config.worktree', 'info/attributes', 'info/grafts', 'shallow'];
/** A file in `.git` whose time is that of our last merge with conflicts. */
export const CONFLICTS_FILE = 'AGENT_LOOP_CONFLICTS';
const DRAFT_IDENTITY = {
  GIT_AUTHOR_NAME: 'agent-loop',
  GIT_AUTHOR_EMAIL: 'draft@agent-loop.invalid',
  GIT_COMMITTER_NAME: 'agent-loop',
  GIT_COMMITTER_EMAIL: 'draft@agent-loop.invalid',
};

export function worktreeFolder(clone: Clone, name: string): WorktreeFolder {
  if (!/^[A-Za-z0-9][A-Za-z0-9-]{0,119}$/.test(name)) {
    throw new UsageError(`${JSON.stringify(name)} cannot name a worktree: use letters, digits and dashes`);
  }
  const workdir = join(clone.worktreeRoot, name);
  return { clone, id: `${name}-${shortHash(workdir)}`, workdir, gitFolder: join(workdir, '.git') };
}

export type Repository = Pick<WorktreeFolder, 'clone' | 'workdir' | 'gitFolder'>;

export function inWorktree({ clone, workdir, gitFolder }: Repository, stdin?: string): GitOptions {
  return {
    cwd: workdir,
    env: clone.envWithoutCredentials,
    signal: clone.signal,
    stdin,
    // Filters, merge drivers and the config of a nested repository make git run what an agent wrote.
    run: (request) => runContained(clone.sandbox, request, { write: [gitFolder], isOffline: true }),
    variables: {
      GIT_DIR: gitFolder,
      GIT_WORK_TREE: workdir,
      GIT_LITERAL_PATHSPECS: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      ...DRAFT_IDENTITY,
    },
  };
}

/** What differs from HEAD. A submodule's untracked files do not count. */
export async function changesIn(tree: Worktree, ...flags: string[]): Promise<Change[]> {
  return parseStatus(await git([...STATUS, '--ignore-submodules=untracked', ...flags], inWorktree(tree)));
}

/** Makes a repository that borrows from the mirror, or undoes what was done to its set-up. */
export async function setUpRepository({ clone, gitFolder }: Repository): Promise<void> {
  await putSkeleton(gitFolder);
  const [names, shallow] = await Promise.all([namesIn(gitFolder), readText(join(clone.mirror, 'shallow'))]);
  const planted = NEVER_OURS.filter((path) => path.includes('/') || names.includes(path));
  await Promise.all(planted.map((path) => removeAll(join(gitFolder, path))));
  await Promise.all([
    removeStaleLocks(gitFolder),
    putFile(join(gitFolder, 'config'), configText(clone.user, settingsOf(clone))),
    putFile(join(gitFolder, 'objects/info/alternates'), `${join(clone.mirror, 'objects')}\n`),
    shallow === null ? null : putFile(join(gitFolder, 'shallow'), shallow),
  ]);
}

/** Makes the worktree's repository ours again. Files, commits and the index stay. */
export async function reclaim(tree: Worktree): Promise<void> {
  await setUpRepository(tree);
  await writeExcludes(tree);
  if (!(await isAtTip(tree))) {
    const head = await tryGit(['rev-parse', '--quiet', '--verify', 'HEAD^{commit}'], inWorktree(tree));
    if (head.exitCode !== 0) await moveHead(tree, tree.record.tip);
  }
  // Without an index, a tracked file that is also ignored would look deleted.
  if (tree.record.resettingTo === null && !(await exists(join(tree.gitFolder, 'index')))) {
    await git(['read-tree', 'HEAD'], inWorktree(tree));
  }
}

async function isAtTip({ gitFolder, record }: Worktree): Promise<boolean> {
  return (await readPlainText(join(gitFolder, 'HEAD'))) === `${record.tip}\n`;
}

export async function headOf(tree: Worktree): Promise<string> {
  return (await isAtTip(tree)) ? tree.record.tip : git(['rev-parse', 'HEAD'], inWorktree(tree));
}

function settingsOf(clone: Clone): GitSetting[] {
  return [
    ...clone.user.settings.filter(([key]) => INHERITED.test(key)),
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
    // A file that the mirror lacks stays a pointer: nothing here can ask the server for it.
    ['lfs.skipDownloadErrors', 'true'],
    ['remote.origin.url', clone.mirror],
    ['remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*'],
    ['remote.origin.pushurl', NO_PUSH_URL],
  ];
}

export async function writeExcludes({ clone, gitFolder, record }: Worktree): Promise<void> {
  const usersOwn = (await readText(join(clone.user.gitFolder, 'info/exclude'))) ?? '';
  const patterns = [...record.copied, ...record.installed].map(patternFor);
  await putFile(join(gitFolder, 'info/exclude'), `${[usersOwn, ...patterns].join('\n')}\n`);
}

/** The ignore pattern that matches this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Detaches HEAD there. The index and the files stay as they are. */
export function moveHead({ gitFolder }: Repository, commit: string): Promise<void> {
  return putFile(join(gitFolder, 'HEAD'), `${commit}\n`);
}

/** Sets refs without starting git, which would write one file for each of a project's tags. */
export async function putRefs({ gitFolder }: Repository, refs: ReadonlyMap<string, string>): Promise<void> {
  const file = join(gitFolder, 'packed-refs');
  const packed = (await readPlainText(file))?.match(/^[\da-f]{40,64} refs\/\S+$/gm) ?? [];
  const kept = packed.filter((line) => !refs.has(line.slice(line.indexOf(' ') + 1)));
  const lines = [...kept, ...[...refs].map(([ref, commit]) => `${commit} ${ref}`)];
  await putFile(file, lines.map((line) => `${line}\n`).join(''));
  // A loose ref would outrank ours.
  await Promise.all(['remotes', 'tags'].map((name) => removeAll(join(gitFolder, 'refs', name))));
}

export async function isRebasing({ gitFolder }: WorktreeFolder): Promise<boolean> {
  return (await exists(join(gitFolder, 'rebase-merge'))) || exists(join(gitFolder, 'rebase-apply'));
}

/** Forgets a merge, cherry-pick, revert or rebase that is under way. */
export async function forgetOperations({ gitFolder }: WorktreeFolder): Promise<void> {
  const merging = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'MERGE_AUTOSTASH', 'AUTO_MERGE', 'SQUASH_MSG'];
  const replaying = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'sequencer', 'rebase-merge', 'rebase-apply'];
  const present = (await namesIn(gitFolder)).filter((name) =>
    [...merging, ...replaying, CONFLICTS_FILE].includes(name),
  );
  await Promise.all(present.map((name) => removeAll(join(gitFolder, name))));
}
