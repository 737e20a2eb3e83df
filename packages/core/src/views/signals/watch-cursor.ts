import * as z from 'zod';
import { seenSchema } from './seen.ts';

/** In the order in which they are printed. */
export const WATCH_KINDS = [
  'CLOSED',
  'MERGE_CONFLICT',
  'REVIEW',
  'REVIEW_COMMENTS',
  'CI_DONE',
  'QA_READY',
] as const;
export type WatchKind = (typeof WATCH_KINDS)[number];

export interface WatchSignal {
  kind: WatchKind;
  number: number;
}

const entrySchema = z.object({
  head: z.string(),
  seen: seenSchema.nullable(),
  /** When the role was last told of something new here. */
  toldAt: z.number(),
  /** The final state of each finished check; null until they are first recorded. */
  finished: z.record(z.string(), z.string()).nullable(),
});

export const watchCursorSchema = z.record(z.string().regex(/^[1-9]\d*$/), entrySchema);

export type WatchEntry = z.infer<typeof entrySchema>;
/** What has been delivered to a reviewer or to QA, by pull request. Plain JSON, to be stored as it is. */
export type WatchCursor = z.infer<typeof watchCursorSchema>;

/** `pr-watch`'s and `pr-qa`'s flags. */
export interface WatchOptions {
  skip?: readonly number[];
  needsOperatorLabel?: string;
  /** This reviewer's clone, where several reviewers claim pull requests. */
  reviewer?: string;
  staleAfterMs?: number;
}

/** What one open pull request means to a role. */
export interface PullSignals {
  kinds: WatchKind[];
  /** Null when it is not this role's to follow. */
  entry: WatchEntry | null;
  hasNews: boolean;
  /** When time alone may change the answer. */
  recheckAt: number | null;
}

/**
 * A signal that is said once can still be lost with the agent that got it. So when it has stayed the
 * role's turn for this long, it is said on every run.
 */
const REMIND_AFTER_MS = 10 * 60_000;

export function reminderAt({ toldAt }: WatchEntry, now: number): number | null {
  return now < toldAt + REMIND_AFTER_MS ? toldAt + REMIND_AFTER_MS : null;
}
