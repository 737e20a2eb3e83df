import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { jsonLines } from '@agent-loop/core/internal';
import { processIdentity } from '../../processes/liveness.ts';
import { namesIn, unlessMissing } from '../../state/files.ts';
import {
  entrySchema,
  headerSchema,
  type TranscriptEntry,
  type TranscriptHeader,
  transcriptFolder,
} from './format.ts';

const MAX_HEADER_BYTES = 16 * 1024;

export interface StoredTranscript extends TranscriptHeader {
  name: string;
}

/** Oldest first. A name is the start, the issue and the pull request, with dashes between them. */
export async function transcriptNames(home: string): Promise<string[]> {
  const names = (await namesIn(transcriptFolder(home))).filter((name) => name.endsWith('.jsonl'));
  return names.sort((left, right) => Number.parseInt(left, 10) - Number.parseInt(right, 10));
}

/** The turns on this machine, oldest first: those about one of `numbers`, and without those in `except`. */
export async function listTranscripts(
  home: string,
  { numbers, except }: { numbers?: readonly number[]; except?: ReadonlySet<string> } = {},
): Promise<StoredTranscript[]> {
  const isWanted = (name: string): boolean =>
    !except?.has(name) &&
    name
      .split('-', 3)
      .slice(1)
      .some((number) => numbers?.includes(Number(number)) ?? true);
  const found: StoredTranscript[] = [];
  for (const name of (await transcriptNames(home)).filter(isWanted)) {
    const [firstLine = ''] = (await readBytes(home, name, { end: MAX_HEADER_BYTES }))
      .toString()
      .split('\n', 1);
    found.push(...jsonLines(firstLine, headerSchema).map((header) => ({ ...header, name })));
  }
  return found;
}

/** The whole entries from a byte offset on, and the offset at which to go on. */
export async function readTranscript(
  home: string,
  name: string,
  offset = 0,
): Promise<{ entries: TranscriptEntry[]; offset: number }> {
  const bytes = await readBytes(home, name, { start: offset });
  const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
  return { entries: jsonLines(whole.toString(), entrySchema), offset: offset + whole.length };
}

/** Without its runner, a transcript that was never closed will not grow either. */
export function isRunnerAlive({ runner }: TranscriptHeader): boolean {
  return runner.identity !== null && processIdentity(runner.pid) === runner.identity;
}

async function readBytes(
  home: string,
  name: string,
  range: { start?: number; end?: number },
): Promise<Buffer> {
  const stream = createReadStream(join(transcriptFolder(home), name), range);
  return (await unlessMissing(buffer(stream))) ?? Buffer.alloc(0);
}
