import { randomUUID } from 'node:crypto';
import { rename, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { OutsideCallError, refuseNewer } from '@agent-loop/core/internal';
import * as z from 'zod';
import { processIdentity } from '../processes/liveness.ts';
import { errorCode, makePrivateFolder, namesIn, parseJson, readText, removeAll } from './files.ts';

const holderSchema = z.object({ pid: z.number().int().positive(), identity: z.string() });
const VERSION = 1;
const RETRY_MS = 25;

type LockAttempt = { kind: 'taken'; release(): Promise<void> } | { kind: 'held'; pid: number };

/**
 * A lock is a folder with one file, named for its holder alone. Renaming onto a folder works only while
 * it is absent or empty, and clearing a dead holder removes that one name, so two takers cannot both win.
 */
export async function tryLock(path: string): Promise<LockAttempt> {
  const name = randomUUID();
  const draft = join(dirname(path), `.${name}.tmp`);
  const holder = { version: VERSION, pid: process.pid, identity: processIdentity(process.pid) };
  await makePrivateFolder(draft);
  try {
    await writeFile(join(draft, name), JSON.stringify(holder), { mode: 0o600 });
    while (!(await moveOntoEmpty(draft, path))) {
      const pid = await liveHolder(path);
      if (pid !== null) return { kind: 'held', pid };
    }
  } finally {
    await removeAll(draft);
  }
  async function release(): Promise<void> {
    await removeAll(join(path, name));
    // It is not empty when the next holder is already in.
    await rmdir(path).catch(() => {});
  }
  return { kind: 'taken', release };
}

/** Waits its turn among the calls of this process and of others. */
export async function withLock<Value>(
  path: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Value>,
): Promise<Value> {
  let attempt = await tryLock(path);
  while (attempt.kind === 'held') {
    if (signal?.aborted) throw new OutsideCallError('interrupted while waiting for a lock', 'transient');
    await delay(RETRY_MS);
    attempt = await tryLock(path);
  }
  try {
    return await work();
  } finally {
    await attempt.release();
  }
}

async function moveOntoEmpty(draft: string, path: string): Promise<boolean> {
  try {
    await rename(draft, path);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Clears the lock of a holder that is gone. */
async function liveHolder(path: string): Promise<number | null> {
  for (const name of await namesIn(path)) {
    const json = parseJson(await readText(join(path, name)));
    const holder = holderSchema.safeParse(json).data;
    if (!holder) refuseNewer(path, json, VERSION);
    if (holder && processIdentity(holder.pid) === holder.identity) return holder.pid;
    await removeAll(join(path, name));
  }
  return null;
}
