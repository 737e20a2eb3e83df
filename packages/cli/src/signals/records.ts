import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StoredFormat } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Context } from '../context.ts';
import type { SignalSource } from './source.ts';

export interface SignalRecord<State> {
  state: State | null;
  /** What a run would print if nothing changed. A waiter does not wake for it. */
  standing: string | null;
}

const IMPORTED: StoredFormat<true> = { version: 1, schema: z.literal(true) };

export interface Records<State> {
  load(): Promise<SignalRecord<State>>;
  save(record: SignalRecord<State>): Promise<void>;
}

/** Our own record, else protocol 0.2's. That is read until the first save: later it would replay old news. */
export function recordsOf<State>({ store }: Context, source: SignalSource<State>): Records<State> {
  const { version, schema } = source.format;
  const format = { version, schema: z.object({ state: schema.nullable(), standing: z.string().nullable() }) };
  const importedKey = ['imported', ...source.key];
  let isImporting = false;

  return {
    async load() {
      const own = await store.read(source.key, format);
      if (own || (await store.read(importedKey, IMPORTED))) return own ?? { state: null, standing: null };
      const state = await source.readLegacy();
      isImporting = state !== null;
      return { state, standing: null };
    },
    async save(record) {
      await store.write(source.key, format, record);
      if (isImporting) await store.write(importedKey, IMPORTED, true);
    },
  };
}

/** Null when protocol 0.2 left no such file. It is never changed, so that its scripts still work. */
export async function readLegacyFile<State>(
  { home, reporter }: Context,
  { repo, name }: { repo: string; name: string },
  convert: (json: unknown) => State | null,
): Promise<State | null> {
  const path = join(home, 'state', `${repo.replace('/', '-')}-${name}.json`);
  try {
    return convert(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    const message = `${path} cannot be read, so what is unanswered is shown again`;
    reporter.report({ level: 'warning', event: 'damaged-record', message });
    return null;
  }
}
