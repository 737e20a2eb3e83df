import * as z from 'zod';
import type { Section } from '../model/brief.ts';
import { type Finding, findingSchema } from '../model/finding.ts';
import { type TriedRepro, triedReproSchema } from '../model/proof.ts';
import type { Spend } from './agents.ts';

export const localReviewSchema = z.object({
  findings: z.array(findingSchema),
  /** Out of 5; null when the reviewer gave none. */
  confidence: z.number().nullable(),
  /** What the reviewer says of the change as a whole, and of its score. */
  summary: z.string(),
  /** What it left out of the review. */
  warnings: z.array(z.string()),
  /** By the id of a finding that has one. */
  repros: z.record(z.string(), triedReproSchema).optional(),
});

export type LocalReview = z.infer<typeof localReviewSchema>;

/** The run that the reviewer had for a commit before we asked for ours. */
export const earlierRunSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['none', 'unknown']) }),
  z.object({ kind: z.literal('run'), id: z.string() }),
]);

export type EarlierRun = z.infer<typeof earlierRunSchema>;

/** What the loop has seen before a review. A reviewer that keeps its own history needs none of it. */
export interface ReviewHistory {
  /** Letters, digits and dashes. A request is repeated under the same id. */
  id: string;
  sections: Section[];
  /** Findings that a commit was meant to fix, on their present lines. */
  fixed: { finding: Finding; tried: TriedRepro }[];
  spends: Spend[];
}

export interface LocalReviewOutcome extends LocalReview {
  /** What it adds to the loop's budget. */
  spends?: Spend[];
  /** Why there is no review after all. */
  halt?: { code: 'question' | 'blocked' | 'budget'; message: string };
}

export interface LocalReviewRequest {
  /** What HEAD is. */
  head: string;
  /** Null unless the user named one. */
  base: string | null;
  earlierRun: EarlierRun;
  history?: ReviewHistory;
}

/** Reviews the commits of the checked-out branch. */
export interface LocalReviewer {
  findEarlierRun(request: { head: string }): Promise<EarlierRun>;
  /** A repeated request takes up the run that the first one started, so that it is paid for once. */
  review(request: LocalReviewRequest): Promise<LocalReviewOutcome>;
}
