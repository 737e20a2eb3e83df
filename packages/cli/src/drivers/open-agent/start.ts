import { randomUUID } from 'node:crypto';
import type { Context } from '../../context.ts';
import { type Clone, enterClone, hideFromGit } from './clone.ts';
import type { SavedLoop } from './records.ts';
import { createScreen } from './screen.ts';
import { startWorker } from './worker.ts';

/** Makes a review loop this clone's open loop, for `next` and `done` to continue. */
export async function startOpenLoop(
  context: Context,
  loop: { name: string; options: unknown },
): Promise<void> {
  const clone = await enterClone(context);
  const saved = await saveLoop(clone, { ...loop, role: null, args: [] });
  startWorker(clone, { mode: 'once' }).leave();
  createScreen(clone, saved, { sessionArgs: [] }).wait(`${loop.name} has started in the background`);
}

export async function saveLoop(clone: Clone, loop: Omit<SavedLoop, 'id'>): Promise<SavedLoop> {
  const saved = { ...loop, id: randomUUID() };
  await hideFromGit(clone.cwd);
  await clone.records.loop.write(saved);
  return saved;
}
