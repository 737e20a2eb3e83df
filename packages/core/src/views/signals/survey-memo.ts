// Which pull requests a run can leave unread. Losing this memo costs requests, never a signal.
import * as z from 'zod';
import type { Pull } from '../../model/snapshot.ts';
import type { Changes } from '../../ports/forge.ts';
import { closedIssues } from '../../rules/protocol/links.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import { WATCH_KINDS } from './watch-cursor.ts';

/** GitHub does not promise that every change shows in its lists, so everything is reread in turn. */
const SWEEP_AGE_MS = 5 * 60_000;
/** At a dozen requests each, the sweep stays under 200 a minute. */
const SWEEP_ONE_EVERY_MS = 4000;

const rememberedPullSchema = z.object({
  /** Of the listed pull request, and of whatever else is read on every run. */
  fingerprint: z.string(),
  /** What it signals for as long as nothing changes. */
  standing: z.array(z.enum(WATCH_KINDS)),
  readAt: z.number(),
  recheckAt: z.number().nullable(),
});

export const surveyMemoSchema = z.object({
  /** A digest of the config and the flags that the notes were made under. */
  settings: z.string(),
  bookmark: z.string().nullable(),
  sweptAt: z.number(),
  notes: z.record(z.string(), rememberedPullSchema),
});

export type RememberedPull = z.infer<typeof rememberedPullSchema>;
export type SurveyMemo = z.infer<typeof surveyMemoSchema>;

export function digestOf(...values: unknown[]): string {
  return hashText(JSON.stringify(values));
}

/** The notes that neither the forge's changes nor the passing of time put in doubt. */
export function trustedNotes(
  memo: SurveyMemo | null,
  { pulls, changes, repo, now }: { pulls: readonly Pull[]; changes: Changes; repo: string; now: number },
): { notes: Map<number, RememberedPull>; sweptAt: number } {
  if (memo === null || changes.isUnknown || now < memo.sweptAt - SWEEP_AGE_MS) {
    return { notes: new Map(), sweptAt: now };
  }
  const moved = new Set(changes.numbers);
  const notes = new Map<number, RememberedPull>();
  for (const { number, body } of pulls) {
    const note = memo.notes[number];
    const hasMoved =
      moved.has(number) || (moved.size > 0 && closedIssues(body, repo).some((issue) => moved.has(issue)));
    if (note && !hasMoved && now < (note.recheckAt ?? Infinity)) notes.set(number, note);
  }

  const allowance = Math.max(Math.floor((now - memo.sweptAt) / SWEEP_ONE_EVERY_MS), 0);
  const aged = [...notes].filter(([, { readAt }]) => now - readAt >= SWEEP_AGE_MS);
  for (const [number] of aged.sort(([, left], [, right]) => left.readAt - right.readAt).slice(0, allowance)) {
    notes.delete(number);
  }
  return { notes, sweptAt: allowance > 0 ? now : memo.sweptAt };
}
