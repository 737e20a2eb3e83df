import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SESSION_FILE } from '@agent-loop/core/guard';
import {
  decideSession,
  NO_SESSION,
  type Reporter,
  SESSION_VERSION,
  type SessionAnswer,
  type SessionRecord,
  type SessionRequest,
  sessionRecordSchema,
  UsageError,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import { parseJson, readText, writePrivateFile } from '../state/files.ts';
import { withLock } from '../state/lock.ts';

export interface SessionPlace {
  /** The top of the clone. */
  root: string;
  now: number;
  reporter: Reporter;
  signal?: AbortSignal;
}

/** Applies one request to the clone's session file. Two at once take turns. */
export async function updateSession(request: SessionRequest, place: SessionPlace): Promise<SessionAnswer> {
  const path = join(place.root, SESSION_FILE);
  try {
    return await withLock(`${path}.lock`, place.signal, async () => {
      const before = await readRecord(path, place);
      const { record, answer } = decideSession(before, request, place.now);
      if (record !== before) await writePrivateFile(path, `${JSON.stringify(record)}\n`);
      // In a clone that was never set up, nothing else keeps the folder out of `git status`.
      const ignoreFile = join(dirname(path), '.gitignore');
      if (!existsSync(ignoreFile)) await writePrivateFile(ignoreFile, '*\n');
      return answer;
    });
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(`cannot keep ${SESSION_FILE} (${error.message}): make that folder writable`);
  }
}

async function readRecord(path: string, { now, reporter }: SessionPlace): Promise<SessionRecord> {
  const text = await readText(path);
  if (text === null) return NO_SESSION;
  const json = parseJson(text.trim());
  if (z.object({ version: z.number().gt(SESSION_VERSION) }).safeParse(json).success) {
    throw new UsageError(`${SESSION_FILE} was written by a newer agent-loop: upgrade this one`);
  }
  const record = sessionRecordSchema.safeParse(json).data;
  if (record) return record;
  await rename(path, `${path}.damaged-${now}`);
  const message = `${SESSION_FILE} could not be read, so the clone counts as free (kept with .damaged-${now})`;
  reporter.report({ level: 'warning', event: 'damaged-record', message });
  return NO_SESSION;
}
