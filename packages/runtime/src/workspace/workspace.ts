import { basename, dirname, join } from 'node:path';
import {
  type Attaching,
  type CommitOutcome,
  type DiffRequest,
  OutsideCallError,
  type Workspace,
} from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import { withLock } from '../state/lock.ts';
import { explainingFileErrors } from '../state/store.ts';
import { attach } from './attachments.ts';
import { type Clone, openClone, type WorkspaceOptions } from './clone.ts';
import { runCommand } from './commands.ts';
import { commit } from './commit.ts';
import { runGate } from './gates.ts';
import { install } from './install.ts';
import { checkIdentity, inMirror, refOf, restoreMirror } from './mirror.ts';
import { type OpenWorktree, openWorktree, rebuildWorktree } from './open-worktree.ts';
import { prepare, remove } from './prepare.ts';
import { push } from './push.ts';
import { repairing } from './repair.ts';
import { type Worktree, type WorktreeFolder, worktreeFolder } from './worktree.ts';

export interface GitWorkspace extends Workspace, Attaching {
  /** Throws a `UsageError` when git has no name or address to commit with. */
  checkIdentity(): Promise<void>;
}

const FILES_LOST: CommitOutcome = {
  kind: 'refused',
  output:
    'The working folder was deleted during the turn, and has been made again from the last commit. What was not committed is lost, so make those changes again.',
};

export function createWorkspace(options: WorkspaceOptions): GitWorkspace {
  let opened: Clone | undefined;

  function atClone<Value>(work: (clone: Clone) => Promise<Value>): Promise<Value> {
    async function enter(): Promise<Value> {
      opened ??= await openClone(options);
      await restoreMirror(opened);
      return work(opened);
    }
    return explainingFileErrors(options.home, enter());
  }

  function atFolder<Value>(name: string, work: (folder: WorktreeFolder) => Promise<Value>): Promise<Value> {
    return atClone((clone) => {
      const folder = worktreeFolder(clone, name);
      const lock = join(clone.folder, 'locks', `${folder.id}.lock`);
      return withLock(lock, clone.signal, () => repairing(folder, () => work(folder)));
    });
  }

  function atWorktree<Value>(workdir: string, work: (tree: OpenWorktree) => Promise<Value>): Promise<Value> {
    return atFolder(basename(workdir), async (folder) => {
      const isOurs = folder.workdir === workdir;
      const tree = isOurs ? ((await openWorktree(folder, 'keep')) ?? (await rebuildWorktree(folder))) : null;
      if (tree !== null) return work(tree);
      throw new OutsideCallError(
        `the worktree ${basename(workdir)} is lost, and must be prepared anew`,
        'refused',
      );
    });
  }

  return {
    checkIdentity: () => atClone(checkIdentity),
    prepare: (request) => atFolder(request.name, (folder) => prepare(folder, request)),
    install: (request) => atWorktree(request.workdir, (tree) => install(tree, request)),
    run: (request) =>
      atClone((clone) =>
        request.isGate && dirname(request.workdir) === clone.worktreeRoot
          ? atWorktree(request.workdir, (tree) => runGate(tree, request))
          : runCommand(clone, request, { isAgentsCommand: !request.isGate }),
      ),
    commit: (request) =>
      atWorktree(request.workdir, async (tree) => (tree.wasLost ? FILES_LOST : commit(tree, request))),
    push: (request) => atWorktree(request.workdir, (tree) => push(tree, request)),
    diff: (request) => atWorktree(request.workdir, (tree) => diff(tree, request)),
    attach: (request) => atWorktree(request.workdir, (tree) => attach(tree, request)),
    remove: ({ name, leftovers }) => atFolder(name, (folder) => remove(folder, leftovers)),
  };
}

/** Taken in the mirror, where no `.gitattributes` of the branch can hide a change. */
async function diff({ clone, record }: Worktree, { from, to, sinceMergeBase }: DiffRequest): Promise<string> {
  const inMirrorTerms = (revision: string): string =>
    revision
      .replace(/^HEAD(?=$|[~^])/, record.tip)
      .replace(/^origin\/([^~^]+)/, (_, name: string) =>
        refOf(clone.formerDefaults.has(name) ? clone.defaultBranch : name),
      );
  const range = `${inMirrorTerms(from)}${sinceMergeBase ? '...' : '..'}${inMirrorTerms(to)}`;
  const flags = ['-M', '--no-ext-diff', '--no-textconv', '--end-of-options'];
  const text = await git(['diff', ...flags, range, '--'], inMirror(clone));
  return text === '' ? '' : `${text}\n`;
}
