// A write that the next read does not show is usually a stale read. One that never shows must not go on for ever.
import * as z from 'zod';
import { RefusalError } from '../model/errors.ts';

/** How long each try gets to show. */
const PATIENCE_MS = [1000, 4000, 10_000];

/** The step that was wanted again although it had been done, how often it has been done, and when last. */
export const unseenSchema = z.object({ act: z.string(), tries: z.number(), at: z.number() });

export type Unseen = z.infer<typeof unseenSchema>;

export function patientUntil({ tries, at }: Unseen): number {
  return at + (PATIENCE_MS[tries - 1] ?? 0);
}

export function isHopeless({ tries }: Unseen): boolean {
  return tries >= PATIENCE_MS.length;
}

export function neverShown(what: string): RefusalError {
  return new RefusalError(
    `${what} was accepted several times, and never showed`,
    "check that the item has not moved, that the token's login is a trusted author, and that nothing undoes what it writes",
  );
}
