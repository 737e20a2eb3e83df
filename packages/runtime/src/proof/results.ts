// What a command did in a tree is kept, so that a restart or a second look runs nothing again.
import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckRun } from '@agent-loop/core/internal';
import * as z from 'zod';
import { namesIn, parseJson, readText, removeAll, unlessMissing, writePrivateFile } from '../state/files.ts';

const KEPT_MS = 7 * 24 * 60 * 60_000;
const VERSION = 1;

export const runsSchema: z.ZodType<CheckRun[]> = z.array(
  z.object({
    exitCode: z.number().nullable(),
    timedOut: z.boolean(),
    output: z.string(),
    durationMs: z.number(),
    isSetUp: z.boolean(),
  }),
);

/** A cache: what cannot be read, or is of another version, is worked out again. */
export interface Results {
  read<Value>(key: unknown[], schema: z.ZodType<Value>): Promise<Value | undefined>;
  write(key: unknown[], value: unknown): Promise<void>;
}

/** `scope` is whatever else a result depends on. */
export async function openResults(folder: string, scope: unknown): Promise<Results> {
  for (const name of await namesIn(folder)) {
    const file = await unlessMissing(stat(join(folder, name)));
    if (file && Date.now() - file.mtimeMs > KEPT_MS) await removeAll(join(folder, name));
  }
  const pathOf = (key: unknown[]): string =>
    join(
      folder,
      `${createHash('sha256')
        .update(JSON.stringify([scope, key]))
        .digest('hex')}.json`,
    );
  return {
    async read(key, schema) {
      const record = z.object({ version: z.literal(VERSION), value: schema });
      return record.safeParse(parseJson(await readText(pathOf(key)))).data?.value;
    },
    write: (key, value) => writePrivateFile(pathOf(key), JSON.stringify({ version: VERSION, value })),
  };
}
