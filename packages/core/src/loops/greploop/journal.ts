import * as z from 'zod';
import { spendSchema } from '../../ports/agents.ts';
import { earlierRunSchema, localReviewSchema } from '../../ports/local-reviewer.ts';
import type { StoredFormat } from '../../ports/machine.ts';
import { configSchema } from '../../rules/config/config.ts';
import { ledgerSchema } from '../../rules/findings/ledger.ts';

const paths = z.array(z.string());
const changes = z.array(z.object({ path: z.string(), stamp: z.string() }));

const stopSchema = z.object({
  code: z.enum([
    'came-back',
    'own-lines',
    'no-progress',
    'question',
    'blocked',
    'budget',
    'no-commit',
    'hook-refused',
    'files-changed',
    'branch-moved',
    'setup-changed',
  ]),
  message: z.string(),
});

const roundSchema = z.object({
  /** Files that were already changed when the fix turn began, so not by it. */
  changedBefore: paths,
  /** What the agent has reported, over all its tries. */
  files: paths,
  fixes: z.array(z.object({ id: z.string(), files: paths })),
  isReported: z.boolean(),
  /** The agent's latest commit message. */
  message: z.string().optional(),
  /** What hooks said to earlier tries. */
  refusals: z.array(z.string()),
  plan: z.object({ commit: paths, aside: paths, stamps: changes }).nullable(),
  commit: z.string().nullable(),
});

const runSchema = z.object({
  id: z.string(),
  base: z.string().nullable(),
  /** Stands for the agent that reviews. Absent when a review service does. */
  reviewer: z.string().optional(),
  /** The commit that the ledger's lines are about. */
  head: z.string(),
  /** Git's config and hooks as they were before any agent ran. */
  setup: z.string(),
  cap: z.number(),
  extensions: z.array(z.object({ from: z.number(), to: z.number() })),
  budget: configSchema.shape.issueBudget,
  commitTimeoutMs: z.number(),
  signOff: z.boolean().optional(),
  gates: configSchema.pick({ preGate: true, qualityGates: true, gate: true }).optional(),
  ledger: ledgerSchema,
  reviews: z.array(localReviewSchema.omit({ findings: true }).extend({ head: z.string() })),
  /** Set from just before a review is asked for until it is in the ledger. */
  earlierRun: earlierRunSchema.nullable(),
  isLedgerShown: z.boolean(),
  /** The fixes of the latest review, until they are committed. */
  round: roundSchema.nullable(),
  /** Rises whenever the next brief is a new piece of work. */
  turn: z.number(),
  spends: z.array(spendSchema),
  answers: z.array(z.string()),
  patches: z.array(z.object({ review: z.number(), path: z.string() })),
  notes: z.array(z.string()),
  /** Uncommitted files that the loop knows of. They do not keep it from resuming. */
  knownChanges: changes,
  stops: z.array(stopSchema),
  outcome: z.enum(['complete', 'discrepancy', 'capped', 'stopped']).nullable(),
});

const journalSchema = z.object({
  /** The last command whose options were taken in. */
  requestId: z.string().nullable(),
  turnedDown: z.array(z.string()),
  /** The branch's latest reviews, across runs, so that no commit is paid for twice. */
  paid: z.array(
    z.object({
      head: z.string(),
      base: z.string().nullable(),
      reviewer: z.string().optional(),
      review: localReviewSchema,
    }),
  ),
  run: runSchema.nullable(),
});

/** Why a run ended early. */
export type Stop = z.infer<typeof stopSchema>;
export type BranchRound = z.infer<typeof roundSchema>;
/** From a first review to a report: one ledger. */
export type Run = z.infer<typeof runSchema>;
export type RunEnding = NonNullable<Run['outcome']>;
export type BranchJournal = z.infer<typeof journalSchema>;
export type Running = BranchJournal & { run: Run };

export const FORMAT: StoredFormat<BranchJournal> = { version: 1, schema: journalSchema };
export const BLANK: BranchJournal = { requestId: null, turnedDown: [], paid: [], run: null };

export function withRun(journal: Running, change: Partial<Run>): Running {
  return { ...journal, run: { ...journal.run, ...change } };
}

const PAUSES: readonly Stop['code'][] = ['question', 'blocked', 'budget', 'hook-refused'];

/** Whether the uncommitted edits of an ended run are still its own to carry on from. */
export function keepsItsEdits({ stops }: Run): boolean {
  return stops.every(({ code }) => PAUSES.includes(code));
}
