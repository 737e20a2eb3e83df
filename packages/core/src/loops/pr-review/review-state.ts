import * as z from 'zod';
import { UsageError } from '../../model/errors.ts';
import { oneLine } from '../../rules/text/characters.ts';

export const REVIEW_STATE_FILE = 'review-state.json';
const MAX_LENGTH = 1_000_000;

const count = z.number().int().min(0).max(1_000_000);

const countsSchema = z.object({
  rounds: count,
  maxRounds: count.min(1).nullable().default(null),
  lastScore: z.number().min(0).max(5).nullable().default(null),
  sameScoreCount: count.default(0),
});

/** One loop as `review-state.json` has it. */
export type SavedCounts = z.infer<typeof countsSchema>;

/** By `owner/repo#123`. A file that cannot be read is an error, since ignoring it would reset a count. */
export function parseReviewState(text: string): Map<string, SavedCounts> {
  const refuse = (problem: string): UsageError =>
    new UsageError(`${REVIEW_STATE_FILE} ${problem}: correct the file, or remove it`);
  if (text.length > MAX_LENGTH) throw refuse('is over 1 MB');
  let json: unknown;
  try {
    json = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw refuse(`is not JSON (${oneLine((error as Error).message)})`);
  }
  const parsed = z.record(z.string(), countsSchema).safeParse(json);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw refuse(`is wrong at ${issue?.path.join('.') || 'its top'} (${issue?.message})`);
  }
  const entries = Object.entries(parsed.data).map(
    ([key, counts]) => [key.replace(/\s/g, ''), counts] as const,
  );
  const odd = entries.find(([key]) => !/^[\w.-]+\/[\w.-]+#\d+$/.test(key));
  if (odd) throw refuse(`has the key "${odd[0].slice(0, 80)}", which is not OWNER/REPO#NUMBER`);
  return new Map(entries);
}

export function savedCountsOf(
  state: ReadonlyMap<string, SavedCounts>,
  repo: string,
  number: number,
): SavedCounts | null {
  const wanted = `${repo}#${number}`.toLowerCase();
  return [...state].find(([key]) => key.toLowerCase() === wanted)?.[1] ?? null;
}
