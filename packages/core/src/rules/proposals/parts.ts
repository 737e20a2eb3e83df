// The smaller issues into which an executor proposes to split one.
import * as z from 'zod';
import { optional, wordsSchema } from '../../model/result-parts.ts';
import type { Issue } from '../../model/snapshot.ts';
import { readMarker } from '../protocol/marker.ts';
import { isTrusted, type TrustRules } from '../protocol/trust.ts';

const MAX_PARTS = 10;
/** The proposal shows them whole and keeps them in its marker, and has to fit in one comment. */
const MAX_TOTAL_LENGTH = 20_000;

export const partsSchema = z
  .array(
    z.object({
      title: wordsSchema.max(200),
      body: wordsSchema,
      /** Places in the list, from 0. */
      dependsOn: optional(z.array(z.number().int())),
    }),
  )
  .min(1)
  .max(MAX_PARTS);

export type Part = z.infer<typeof partsSchema>[number];

/** Their places, each after those that it depends on. A part in a cycle is left out. */
export function orderOfParts(parts: readonly Part[]): number[] {
  const order: number[] = [];
  for (;;) {
    const next = parts.findIndex(
      ({ dependsOn = [] }, place) =>
        !order.includes(place) && dependsOn.every((other) => order.includes(other)),
    );
    if (next === -1) return order;
    order.push(next);
  }
}

/** Why these cannot be created; null when they can. */
export function flawInParts(parts: readonly Part[]): string | null {
  const stray = parts.flatMap(({ dependsOn = [] }) => dependsOn).find((place) => parts[place] === undefined);
  if (stray !== undefined)
    return `dependsOn names ${stray}, and the issues are counted from 0 to ${parts.length - 1}`;
  if (orderOfParts(parts).length < parts.length) return 'the issues depend on each other in a cycle';
  const isTooLong = JSON.stringify(parts).length > MAX_TOTAL_LENGTH;
  return isTooLong ? `the issues together are over ${MAX_TOTAL_LENGTH} characters: shorten them` : null;
}

/** A part needs no plan and cannot be split again. An outsider cannot make one by copying the marker. */
export function isPart({ author, body }: Issue, rules: TrustRules): boolean {
  return isTrusted(author, rules) && readMarker(body)?.marker?.kind === 'part';
}
