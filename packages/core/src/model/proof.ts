import * as z from 'zod';

/** A criterion with the command that is said to show it. `keeps`: it held before the change too. */
const givenCheckSchema = z.object({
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
const proofSchema = z.object({
  head: z.string(),
  checks: z.array(judgedCheckSchema),
  /** Tests that the change edits or deletes, and whose old version fails on the head. */
  changedExpectations: z.array(changedExpectationSchema),
  /** Hunks of source whose undoing fails no check. */
  unguarded: z.array(hunkPlaceSchema),
  /** How many hunks of source there are, and how many of them were not undone. */
  hunks: z.object({ total: z.number(), untried: z.number() }),
});

/** The part that `explain --json` and `prove --json` share. Programs read it. */
export const proofJsonSchema = z.object({
  proof: z.array(judgedCheckSchema.pick({ criterion: true, command: true, verdict: true, reason: true })),
  unguarded: z.array(hunkPlaceSchema),
  changedExpectations: z.array(changedExpectationSchema),
  untriedHunks: z.number(),
});

/** Of one repro: its command and its files. */
export const MAX_REPRO_BYTES = 20_000;

/** A command that fails while a finding stands, with the files that it needs. */
const reproSchema = z.object({
  command: z.string(),
  files: z.array(z.object({ path: z.string(), text: z.string() })),
});

const reproRunSchema = z.object({
  outcome: z.enum(['fails', 'passes', 'inconclusive']),
  output: z.string(),
});

/** What the forge keeps of one head's proof. */
export const proofRecordSchema = proofSchema.extend({
  /** Who proves the next head: the executor, unless only a reviewer has given checks. */
  prover: z.enum(['executor', 'reviewer']),
  /** Checks that were dropped or changed. A grave one had been refuted. */
  flags: z.array(z.object({ text: z.string(), isGrave: z.boolean() })),
  /** True while some command could not be taken from a source that we trust. */
  lacksCommands: z.boolean(),
});

/** A finding's repro, and what it did on the last head that it was run on. */
export const triedReproSchema = reproRunSchema.extend({ title: z.string(), repro: reproSchema.nullable() });

export type GivenCheck = z.infer<typeof givenCheckSchema>;
export type ProofVerdict = (typeof PROOF_VERDICTS)[number];
export type JudgedCheck = z.infer<typeof judgedCheckSchema>;
export type HunkPlace = z.infer<typeof hunkPlaceSchema>;
export type ChangedExpectation = z.infer<typeof changedExpectationSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type Repro = z.infer<typeof reproSchema>;
export type ReproRun = z.infer<typeof reproRunSchema>;
export type ProofRecord = z.infer<typeof proofRecordSchema>;
export type TriedRepro = z.infer<typeof triedReproSchema>;
export type ProofJson = z.infer<typeof proofJsonSchema>;
