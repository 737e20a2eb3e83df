import { setTimeout as delay } from 'node:timers/promises';
import { LockHeldError } from '@agent-loop/core/internal';
import type { Clone } from './clone.ts';
import type { OpenLoop } from './open-loop.ts';

export const POLL_MS = 100;
export const LOCK_PATIENCE_MS = 60_000;

/** Throws `LockHeldError` when another process is still at work after `patienceMs`. */
export async function whileLocked<Value>(
  clone: Clone,
  patienceMs: number,
  work: () => Promise<Value>,
): Promise<Value> {
  const release = await takeLock(clone, patienceMs);
  return work().finally(release);
}

async function takeLock(clone: Clone, patienceMs: number): Promise<() => Promise<void>> {
  for (let waited = 0; ; waited += POLL_MS) {
    try {
      return await clone.store.lock(clone.records.lockKey);
    } catch (error) {
      if (!(error instanceof LockHeldError) || waited >= patienceMs) throw error;
      await delay(POLL_MS);
    }
  }
}

/** The process that works on this clone's loop now, if any. */
export async function workerPid(clone: Clone): Promise<number | null> {
  try {
    return await whileLocked(clone, 0, async () => null);
  } catch (error) {
    if (error instanceof LockHeldError) return error.pid;
    throw error;
  }
}

/** Keeps a headless run of the same loop out, too. */
export async function holding<Value>(
  clone: Clone,
  loop: OpenLoop,
  work: () => Promise<Value>,
): Promise<Value> {
  const release = loop.lockKey ? await clone.store.lock(loop.lockKey) : undefined;
  return work().finally(release);
}
