import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/** Null where the operation found no such file. */
export async function unlessMissing<Value>(operation: Promise<Value>): Promise<Value | null> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw error;
  }
}

export function readText(path: string): Promise<string | null> {
  return unlessMissing(readFile(path, 'utf8'));
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw fullDisk(error, path) ?? error;
  });
}

export function removeAll(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Null for any other error. The system names no file when a write fails, so `path` stands in. */
export function fullDisk(error: unknown, path: string): UsageError | null {
  if (errorCode(error) !== 'ENOSPC' && errorCode(error) !== 'EDQUOT') return null;
  return new UsageError(`cannot write ${path}, because its disk is full: free some space, then start again`);
}

function draftBeside(path: string): string {
  return join(dirname(path), `.${randomUUID()}.tmp`);
}

/** Atomic, and readable by the user alone. */
export async function writePrivateFile(path: string, text: string): Promise<void> {
  const draft = draftBeside(path);
  await makePrivateFolder(dirname(path));
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw fullDisk(error, path) ?? error;
  }
}

/** The same, for a caller that cannot wait. The folder must exist. */
export function writePrivateFileSync(path: string, text: string): void {
  const draft = draftBeside(path);
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw fullDisk(error, path) ?? error;
  }
}

/** Undefined for text that is not JSON, which no schema of ours accepts. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
