import * as z from 'zod';

/** A criterion with the command that is said to show it. `keeps`: it held before the change too. */
export const givenCheckSchema = z.object({
  criterion: z.string(),
  command: z.string().nullable(),
  keeps: z.boolean(),
});

/** In the order of a tally. */
export const PROOF_VERDICTS = ['shown', 'kept', 'refuted', 'inconclusive', 'unproven'] as const;

const judgedCheckSchema = givenCheckSchema.extend({
  verdict: z.enum(PROOF_VERDICTS),
  reason: z.string(),
  /** What the command did, in a few words. */
  withoutChange: z.string(),
  withChange: z.string(),
  /** Of the run that decided against it. */
  output: z.string().optional(),
});

const hunkPlaceSchema = z.object({ path: z.string(), startLine: z.number(), endLine: z.number() });
const changedExpectationSchema = z.object({ path: z.string(), output: z.string() });

/** What code found by running the checks of one head. */
export const proofSchema = z.object({
  head: z.string(),
  checks: z.array(judgedCheckSchema),
  /** Tests that the change edits or deletes, and whose old version fails on the head. */
  changedExpectations: z.array(changedExpectationSchema),
  /** Hunks of source whose undoing fails no check. */
  unguarded: z.array(hunkPlaceSchema),
  /** How many hunks of source there are, and how many of them were not undone. */
  hunks: z.object({ total: z.number(), untried: z.number() }),
});

/** Of one repro: its command and its files. */
export const MAX_REPRO_BYTES = 20_000;

/** A command that fails while a finding stands, with the files that it needs. */
export const reproSchema = z.object({
  command: z.string(),
  files: z.array(z.object({ path: z.string(), text: z.string() })),
});

export const reproRunSchema = z.object({
  outcome: z.enum(['fails', 'passes', 'inconclusive']),
  output: z.string(),
});

export type GivenCheck = z.infer<typeof givenCheckSchema>;
export type ProofVerdict = (typeof PROOF_VERDICTS)[number];
export type JudgedCheck = z.infer<typeof judgedCheckSchema>;
export type HunkPlace = z.infer<typeof hunkPlaceSchema>;
export type ChangedExpectation = z.infer<typeof changedExpectationSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type Repro = z.infer<typeof reproSchema>;
export type ReproRun = z.infer<typeof reproRunSchema>;
