import { createHash } from 'node:crypto';
import { lstat, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Brief, MAX_RESULT_BYTES } from '@agent-loop/core/internal';
import { namesIn, removeAll, unlessMissing, writePrivateFile } from '../state/files.ts';

/** A model may save its JSON as it would show it. */
const FENCED = /^```(?:json)?(.*)```$/is;
const KEPT_FOR_MS = 7 * 24 * 3_600_000;

/** The files that pass between us and an agent. They are outside its worktree, so git never sees them. */
export interface TurnFolder {
  path: string;
  briefPath: string;
  resultPath: string;
}

export function turnFolder(root: string, brief: Pick<Brief, 'id' | 'workdir'>): TurnFolder {
  // Two repositories can have briefs with the same id.
  const place = createHash('sha256').update(brief.workdir).digest('hex').slice(0, 8);
  const path = join(root, `${brief.id}-${place}`);
  return { path, briefPath: join(path, 'brief.json'), resultPath: join(path, 'result.json') };
}

export function writeBrief(folder: TurnFolder, brief: Brief): Promise<void> {
  return writePrivateFile(folder.briefPath, `${JSON.stringify(brief, null, 2)}\n`);
}

export type ResultFile = { kind: 'result'; result: unknown } | { kind: 'failed'; problem: string };

/** Null when there is no such file. */
export async function readResultFile(path: string): Promise<ResultFile | null> {
  // Through a link, a contained agent could have us read what it cannot.
  const file = await unlessMissing(lstat(path));
  if (!file) return null;
  if (!file.isFile()) return { kind: 'failed', problem: 'the result is not a plain file' };
  if (file.size > MAX_RESULT_BYTES) {
    const problem = `the result file has ${file.size} bytes, and the limit is ${MAX_RESULT_BYTES}: shorten it`;
    return { kind: 'failed', problem };
  }
  try {
    const text = new TextDecoder().decode(await readFile(path)).trim();
    return { kind: 'result', result: JSON.parse(FENCED.exec(text)?.[1] ?? text) };
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, ' ');
    return {
      kind: 'failed',
      problem: `the result file must hold one JSON object and nothing else (${cause})`,
    };
  }
}

export async function pruneTurnFolders(root: string, now: number): Promise<void> {
  for (const name of await namesIn(root)) {
    const entry = await unlessMissing(stat(join(root, name)));
    if (entry && now - entry.mtimeMs > KEPT_FOR_MS) await removeAll(join(root, name));
  }
}
