// The file of `explain --save`: everything that a decision on readiness rests on.
import * as z from 'zod';
import { UsageError } from '../../model/errors.ts';
import { pullSnapshotSchema } from '../../model/snapshot.ts';
import { configSchema } from '../config/config.ts';

const FORMAT = 'agent-loop-snapshot';
const VERSION = 1;
/** 2,000 comments of 10,000 characters each fit. */
export const MAX_SNAPSHOT_BYTES = 32_000_000;

const headerSchema = z.object({ format: z.literal(FORMAT), version: z.number() });

export const savedSnapshotSchema = headerSchema.extend({
  version: z.literal(VERSION),
  /** The moment of the decision, by the forge's clock. */
  now: z.number().min(0).max(Date.UTC(9999, 0)),
  reading: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('read'), config: configSchema }),
    z.object({ kind: z.literal('absent'), config: configSchema }),
    z.object({ kind: z.enum(['invalid', 'unreadable']), problem: z.string() }),
  ]),
  snapshot: pullSnapshotSchema,
});

export type SavedSnapshot = Omit<z.infer<typeof savedSnapshotSchema>, 'format' | 'version'>;

export function formatSavedSnapshot({ now, reading, snapshot }: SavedSnapshot): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, now, reading, snapshot }, null, 2)}\n`;
}

/** `name` is the file's, for messages. */
export function parseSavedSnapshot(text: string, name: string): SavedSnapshot {
  const refuse = (cause: string): UsageError =>
    new UsageError(`${name} ${cause}: save it again with \`agent-loop explain PR --save FILE\``);
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw refuse(text.trim() === '' ? 'is empty' : 'is not JSON in UTF-8, or is cut short');
  }
  const version = headerSchema.safeParse(json).data?.version;
  if (version === undefined) throw refuse('is not a saved snapshot');
  if (version > VERSION) {
    throw new UsageError(`${name} was saved by a newer agent-loop (format ${version}): upgrade this one`);
  }
  const { data, error } = savedSnapshotSchema.safeParse(json);
  if (data) return data;
  throw refuse(`has a missing or wrong value at ${error.issues[0]?.path.join('.')}`);
}
