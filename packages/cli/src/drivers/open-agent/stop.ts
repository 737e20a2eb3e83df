import { askToStop } from '@agent-loop/runtime';
import type { Clone } from './clone.ts';
import { holding, LOCK_PATIENCE_MS, whileLocked, workerPid } from './lock.ts';
import { reopen } from './loops.ts';
import { askSession } from './ownership.ts';
import type { SavedLoop } from './records.ts';

/** Ends the loop and gives back what it holds. If the forge cannot be reached, a repeat does the rest. */
export async function stopLoop(clone: Clone, saved: SavedLoop): Promise<void> {
  const { records } = clone;
  await records.loop.write({ ...saved, isStopped: true });
  const pid = await workerPid(clone);
  if (pid !== null) askToStop(pid);
  await whileLocked(clone, LOCK_PATIENCE_MS, async () => {
    await records.deliver(clone.reporter.report);
    await records.turn.delete();
    const loop = await reopen(clone, saved);
    await holding(clone, loop, async () => loop.release?.());
  });
  await askSession(clone, { action: 'release', id: saved.session });
}
