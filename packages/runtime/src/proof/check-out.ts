import { copyFiles } from '../workspace/copy-files.ts';
import { listRefs } from '../workspace/fetch.ts';
import { finishReset } from '../workspace/leftovers.ts';
import { createWorktree, openWorktree } from '../workspace/open-worktree.ts';
import { updateRecord } from '../workspace/record.ts';
import { putRefs, type Worktree, type WorktreeFolder } from '../workspace/worktree.ts';

/** A clean checkout of a commit that the mirror has. What its record lists as installed stays. */
export async function checkOut(folder: WorktreeFolder, commit: string, copied: string[]): Promise<Worktree> {
  const clean = { tip: commit, base: commit, fetched: [] };
  const opened = await openWorktree(folder, 'discard');
  const tree = opened ?? (await createWorktree(folder, clean, 'discard'));
  // For builds that ask `git describe`.
  if (opened === null) await putRefs(tree, new Map(await listRefs(folder.clone, ['refs/tags'])));
  await updateRecord(tree, { ...clean, resettingTo: commit });
  await finishReset(tree, 'discard');
  await copyFiles(tree, copied);
  return tree;
}
