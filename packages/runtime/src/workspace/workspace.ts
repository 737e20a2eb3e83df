import { basename, join } from 'node:path';
import { type DiffRequest, OutsideCallError, type Workspace } from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import { withLock } from '../state/lock.ts';
import { explainingFileErrors } from '../state/store.ts';
import { runCommand } from './commands.ts';
import { commit } from './commit.ts';
import { install } from './install.ts';
import { checkIdentity, inMirror, restoreMirror } from './mirror.ts';
import { openWorktree, prepare, remove } from './prepare.ts';
import { push } from './push.ts';
import { openSite, type Site, type WorkspaceOptions } from './site.ts';
import { type Place, placeOf, type Worktree } from './worktree.ts';

export interface GitWorkspace extends Workspace {
  /** Throws a `UsageError` when git has no name or address to commit with. */
  checkIdentity(): Promise<void>;
}

export function createWorkspace(options: WorkspaceOptions): GitWorkspace {
  let opened: Site | undefined;

  function atSite<Value>(work: (site: Site) => Promise<Value>): Promise<Value> {
    async function enter(): Promise<Value> {
      opened ??= await openSite(options);
      await restoreMirror(opened);
      return work(opened);
    }
    return explainingFileErrors(options.home, enter());
  }

  function atPlace<Value>(name: string, work: (place: Place) => Promise<Value>): Promise<Value> {
    return atSite((site) => {
      const place = placeOf(site, name);
      return withLock(join(site.folder, 'locks', `${place.id}.lock`), site.signal, () => work(place));
    });
  }

  function atWorktree<Value>(workdir: string, work: (tree: Worktree) => Promise<Value>): Promise<Value> {
    return atPlace(basename(workdir), async (place) => {
      const tree = place.workdir === workdir ? await openWorktree(place, 'keep') : null;
      if (tree === null) throw new OutsideCallError(`${workdir} is not a prepared worktree`, 'refused');
      return work(tree);
    });
  }

  return {
    checkIdentity: () => atSite(checkIdentity),
    prepare: (request) => atPlace(request.name, (place) => prepare(place, request)),
    install: (request) => atWorktree(request.workdir, (tree) => install(tree, request)),
    run: (request) => atSite((site) => runCommand(site, request)),
    commit: (request) => atWorktree(request.workdir, (tree) => commit(tree, request)),
    push: (request) => atWorktree(request.workdir, (tree) => push(tree, request)),
    diff: (request) => atWorktree(request.workdir, (tree) => diff(tree, request)),
    remove: ({ name, leftovers }) => atPlace(name, (place) => remove(place, leftovers)),
  };
}

/** Taken in the mirror, where no `.gitattributes` of the branch can hide a change. */
async function diff({ site, record }: Worktree, { from, to, sinceMergeBase }: DiffRequest): Promise<string> {
  const inMirrorTerms = (revision: string): string =>
    revision.replace(/^HEAD(?=$|[~^])/, record.tip).replace(/^origin\//, 'refs/heads/');
  const range = `${inMirrorTerms(from)}${sinceMergeBase ? '...' : '..'}${inMirrorTerms(to)}`;
  const flags = ['-M', '--no-ext-diff', '--no-textconv', '--end-of-options'];
  const text = await git(['diff', ...flags, range, '--'], inMirror(site));
  return text === '' ? '' : `${text}\n`;
}
