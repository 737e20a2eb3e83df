import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  LockHeldError,
  openRecord,
  type Reporter,
  type Store,
  type StoredFormat,
  type StoreKey,
  UsageError,
  withUnknownFields,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import { fullDisk, namesIn, parseJson, readText, unlessMissing, writePrivateFile } from './files.ts';
import { nameOfPart, partOfName } from './key-names.ts';
import { tryLock } from './lock.ts';

// A newer release may lay the rest out differently.
const recordSchema = z.object({
  version: z.number(),
  key: z.array(z.string()).catch([]),
  value: z.unknown().optional(),
});
const RECORD = '.json';

/** One JSON file a record, under `<home>/store/`. `<home>/state/` belongs to protocol 0.2's tools. */
export function createStore(home: string, reporter: Reporter): Store {
  const pathOf = (key: StoreKey): string => join(home, 'store', ...key.map(nameOfPart));

  async function read<Value>(key: StoreKey, format: StoredFormat<Value>): Promise<Value | null> {
    const path = pathOf(key) + RECORD;
    const text = await readText(path);
    if (text === null) return null;
    const record = recordSchema.safeParse(parseJson(text)).data;
    const value = record && openRecord(path, record, format);
    if (value !== undefined) return value;

    const aside = `${path}.damaged-${Date.now()}`;
    await unlessMissing(rename(path, aside));
    const message = `a stored record could not be read; carrying on without it (kept as ${aside})`;
    reporter.report({ level: 'warning', event: 'damaged-record', message });
    return null;
  }

  async function write<Value>(key: StoreKey, format: StoredFormat<Value>, value: Value): Promise<void> {
    const path = pathOf(key) + RECORD;
    const { version } = format;
    const before = recordSchema.safeParse(parseJson(await readText(path))).data;
    const known = before && openRecord(path, before, format);
    const kept = before?.version === version ? withUnknownFields(value, before.value, known) : value;
    await writePrivateFile(path, `${JSON.stringify({ version, key, value: kept })}\n`);
  }

  async function list(prefix: StoreKey): Promise<string[]> {
    const folder = pathOf(prefix);
    const parts: string[] = [];
    for (const file of await namesIn(folder)) {
      if (!file.endsWith(RECORD)) continue;
      const part = partOfName(file.slice(0, -RECORD.length)) ?? (await lastPartIn(join(folder, file)));
      if (part !== undefined) parts.push(part);
    }
    return parts.sort();
  }

  async function lock(key: StoreKey): Promise<() => Promise<void>> {
    const attempt = await tryLock(`${pathOf(key)}.lock`);
    if (attempt.kind === 'taken') return attempt.release;
    const message = `process ${attempt.pid} holds the lock on ${key.join(' ')}: wait for it, or stop it`;
    throw new LockHeldError(message, attempt.pid);
  }

  return {
    read: (key, format) => explainingFileErrors(home, read(key, format)),
    write: (key, format, value) => explainingFileErrors(home, write(key, format, value)),
    delete: (key) => explainingFileErrors(home, rm(pathOf(key) + RECORD, { force: true })),
    list: (prefix) => explainingFileErrors(home, list(prefix)),
    lock: (key) => explainingFileErrors(home, lock(key)),
  };
}

async function lastPartIn(path: string): Promise<string | undefined> {
  return recordSchema.safeParse(parseJson(await readText(path))).data?.key.at(-1);
}

/** A full disk or a folder that cannot be written is the user's to fix, and no bug of ours. */
export async function explainingFileErrors<Value>(home: string, operation: Promise<Value>): Promise<Value> {
  try {
    return await operation;
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw (
      fullDisk(error, home) ??
      new UsageError(`cannot keep files in ${home} (${error.message}): fix that, or set AGENT_LOOP_HOME`)
    );
  }
}
