import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { AttachRequest } from '@agent-loop/core/internal';
import { removeAll } from '../state/files.ts';
import { putFolder } from './repository-files.ts';
import type { Worktree } from './worktree.ts';

/** Inside `.git`, any agent of this worktree can read it, no gate or commit sees it, and it goes with the worktree. */
export async function attach({ gitFolder }: Worktree, { name, bytes }: AttachRequest): Promise<string> {
  const folder = join(gitFolder, 'attachments');
  const path = join(folder, basename(name));
  await putFolder(folder);
  // An earlier agent may have left a link there.
  await removeAll(path);
  await writeFile(path, bytes, { flag: 'wx', mode: 0o600 });
  return path;
}
