import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  LockHeldError,
  type Reporter,
  type Store,
  type StoredFormat,
  type StoreKey,
  UsageError,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import { namesIn, parseJson, readText, unlessMissing, writePrivateFile } from './files.ts';
import { nameOfPart, partOfName } from './key-names.ts';
import { tryLock } from './lock.ts';

const recordSchema = z.object({ version: z.number(), key: z.array(z.string()), value: z.unknown() });
const RECORD = '.json';

/** One JSON file a record, under `<home>/store/`. `<home>/state/` belongs to protocol 0.2's tools. */
export function createStore(home: string, reporter: Reporter): Store {
  const pathOf = (key: StoreKey): string => join(home, 'store', ...key.map(nameOfPart));

  async function read<Value>(key: StoreKey, format: StoredFormat<Value>): Promise<Value | null> {
    const path = pathOf(key) + RECORD;
    const text = await readText(path);
    if (text === null) return null;
    const json = parseJson(text);
    const version = recordSchema.pick({ version: true }).safeParse(json).data?.version;
    if (version !== undefined && version > format.version) {
      throw new UsageError(`${path} was written by a newer agent-loop (format ${version}): upgrade this one`);
    }
    const value = format.schema.safeParse(recordSchema.safeParse(json).data?.value);
    if (version === format.version && value.success) return value.data;

    const aside = `${path}.damaged-${Date.now()}`;
    await unlessMissing(rename(path, aside));
    const message = `a stored record could not be read; carrying on without it (kept as ${aside})`;
    reporter.report({ level: 'warning', event: 'damaged-record', message });
    return null;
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
    write(key, { version }, value) {
      const text = `${JSON.stringify({ version, key, value })}\n`;
      return explainingFileErrors(home, writePrivateFile(pathOf(key) + RECORD, text));
    },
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
    throw new UsageError(`cannot keep files in ${home} (${error.message}): fix that, or set AGENT_LOOP_HOME`);
  }
}
