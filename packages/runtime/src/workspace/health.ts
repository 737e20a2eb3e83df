import { basename, join } from 'node:path';
import { openClone, type WorkspaceOptions } from './clone.ts';
import { inMirror } from './mirror.ts';
import { isSound } from './repair.ts';
import { exists } from './repository-files.ts';
import { worktreeFolder } from './worktree.ts';

/** What is deleted or damaged among the repositories that we keep for this checkout. It changes nothing. */
export async function findDamage(options: Omit<WorkspaceOptions, 'defaultBranch'>): Promise<string[]> {
  const clone = await openClone({ ...options, defaultBranch: 'HEAD' });
  const found: string[] = [];
  if ((await exists(clone.mirror)) && !(await isSound(inMirror(clone)))) {
    found.push(`the mirror ${clone.mirror} is damaged`);
  }
  for (const id of await clone.store.list(['worktrees', basename(clone.folder)])) {
    const name = id.replace(/-\w+$/, '');
    // One of an open agent is inside the checkout, and has another id.
    const folder = worktreeFolder(clone, name);
    if (folder.id !== id) continue;
    if (!(await exists(join(folder.gitFolder, 'HEAD'))))
      found.push(`the worktree ${folder.workdir} was deleted`);
  }
  return found;
}
