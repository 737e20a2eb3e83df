import * as z from 'zod';
import { findingSchema } from '../model/finding.ts';

export const localReviewSchema = z.object({
  findings: z.array(findingSchema),
  /** Out of 5; null when the reviewer gave none. */
  confidence: z.number().nullable(),
  /** What the reviewer says of the change as a whole, and of its score. */
  summary: z.string(),
  /** What it left out of the review. */
  warnings: z.array(z.string()),
});

export type LocalReview = z.infer<typeof localReviewSchema>;

/** The run that the reviewer had for a commit before we asked for ours. */
export const earlierRunSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['none', 'unknown']) }),
  z.object({ kind: z.literal('run'), id: z.string() }),
]);

export type EarlierRun = z.infer<typeof earlierRunSchema>;

export interface LocalReviewRequest {
  /** What HEAD is. */
  head: string;
  /** Null unless the user named one. */
  base: string | null;
  earlierRun: EarlierRun;
}

/** Reviews the commits of the checked-out branch. */
export interface LocalReviewer {
  findEarlierRun(request: { head: string }): Promise<EarlierRun>;
  /** A repeated request takes up the run that the first one started, so that it is paid for once. */
  review(request: LocalReviewRequest): Promise<LocalReview>;
}
