// A transcript is a file of JSON lines that only grows, so a reader follows it by its byte offset.
// The first line says whose turn it is, and each later line is one entry.
import { join } from 'node:path';
import * as z from 'zod';

export const headerSchema = z.object({
  version: z.literal(1),
  /** The key of its loop's journal, which names the repository. */
  loop: z.array(z.string()),
  briefId: z.string(),
  role: z.string(),
  title: z.string(),
  issue: z.number().optional(),
  pr: z.number().optional(),
  workdir: z.string(),
  agent: z.string(),
  startedAt: z.number(),
  /** The process that writes it. */
  runner: z.object({ pid: z.number(), identity: z.string().nullable() }),
});

export const entrySchema = z.object({
  at: z.number(),
  /** `closed` comes last: the turn and the gates after it are over. */
  kind: z.enum(['words', 'command', 'edit', 'output', 'cut', 'turn-ended', 'gate', 'gate-ended', 'closed']),
  text: z.string(),
});

export type TranscriptHeader = z.infer<typeof headerSchema>;
export type TranscriptEntry = z.infer<typeof entrySchema>;

export function transcriptFolder(home: string): string {
  return join(home, 'transcripts');
}
