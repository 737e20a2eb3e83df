import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import { unlessMissing } from '../state/files.ts';

/** For a file that will be written back: decoding anything but UTF-8 would damage it. Null when missing. */
export async function readUserFile(path: string): Promise<string | null> {
  const bytes = await unlessMissing(readFile(path));
  if (bytes && !isUtf8(bytes)) throw new UsageError('it is not saved as UTF-8');
  return bytes?.toString() ?? null;
}

/** Atomic. A symbolic link and the file's mode stay as they are, unless a mode is given. */
export async function writeUserFile(path: string, text: string, mode?: number): Promise<void> {
  const target = (await unlessMissing(realpath(path))) ?? path;
  const wantedMode = mode ?? (await unlessMissing(stat(target)))?.mode;
  const draft = `${target}.${randomUUID()}.tmp`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(draft, text, { mode: wantedMode, flush: true });
    if (wantedMode !== undefined) await chmod(draft, wantedMode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
