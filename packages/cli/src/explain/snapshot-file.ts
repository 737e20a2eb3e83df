import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  formatSavedSnapshot,
  MAX_SNAPSHOT_BYTES,
  parseSavedSnapshot,
  type SavedSnapshot,
  UsageError,
} from '@agent-loop/core/internal';
import type { Context } from '../context.ts';

const LIMIT = `${MAX_SNAPSHOT_BYTES / 1e6} MB`;

export async function saveSnapshot(context: Context, name: string, saved: SavedSnapshot): Promise<void> {
  const text = formatSavedSnapshot(saved);
  if (Buffer.byteLength(text) > MAX_SNAPSHOT_BYTES) {
    throw new UsageError(`the snapshot is over the limit of ${LIMIT}: run this without --save`);
  }
  await writeFile(resolve(context.cwd, name), text, { mode: 0o600 }).catch(
    ({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(`cannot write ${name} (${code}): name a file in a folder that you may write to`);
    },
  );
  context.printError(`Saved ${name}. It holds the whole thread: read it before you share it.`);
}

export async function loadSnapshot({ cwd }: Context, name: string): Promise<SavedSnapshot> {
  // One byte past the limit is enough to refuse, and a pipe has no size to ask for.
  const bytes = await buffer(createReadStream(resolve(cwd, name), { end: MAX_SNAPSHOT_BYTES })).catch(
    ({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(`cannot read ${name} (${code}): name a file that \`explain --save\` wrote`);
    },
  );
  if (bytes.length > MAX_SNAPSHOT_BYTES) {
    throw new UsageError(`${name} is over the limit of ${LIMIT}: name a file that \`explain --save\` wrote`);
  }
  return parseSavedSnapshot(new TextDecoder().decode(bytes), name);
}
