import * as z from 'zod';
import type { Effect } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { briefSchema } from '../../model/brief.ts';
import { roleSchema } from '../../model/roles.ts';
import type { StoredFormat } from '../../ports/machine.ts';
import { RESULT_SCHEMAS } from '../../tasks/results.ts';
import { checkoutSchema } from '../../work/checkout.ts';
import { launchRecordSchema } from '../../work/launch-records.ts';
import { released } from '../../work/lease.ts';
import { shipmentSchema } from '../../work/ship.ts';
import { NO_ROUNDS, roundsSchema } from '../pr-review/journal.ts';

const resultSchema = z.discriminatedUnion('task', [
  z.object({ task: z.literal('implement'), result: RESULT_SCHEMAS.implement }),
  z.object({ task: z.literal('address'), result: RESULT_SCHEMAS.address }),
  z.object({ task: z.literal('review'), result: RESULT_SCHEMAS.review }),
  z.object({ task: z.literal('qa'), result: RESULT_SCHEMAS.qa }),
]);

/** One role's turn, from its worktree to its post. */
const jobSchema = z.object({
  id: z.string(),
  role: roleSchema,
  /** `gate` adds the gate's quote to an approval, and needs no agent. */
  task: z.enum(['implement', 'address', 'review', 'qa', 'gate']),
  /** Null before there is a pull request. */
  head: z.string().nullable(),
  branch: z.string(),
  base: z.string(),
  checkout: checkoutSchema,
  /** What the branch changes against its base. */
  change: z.object({ isEmpty: z.boolean(), flags: z.array(z.string()) }).nullable(),
  brief: briefSchema.nullable(),
  /** The keys of the open items that the brief holds. */
  answers: z.array(z.string()),
  result: resultSchema.nullable(),
  shipment: shipmentSchema,
  /** Each time that the work could not be pushed. */
  setbacks: z.array(z.object({ problem: z.string(), output: z.string() })),
  /** The gate's run for an approval. Until `isScanned`, its output may not be posted. */
  gate: z.object({ passed: z.boolean(), output: z.string(), isScanned: z.boolean() }).nullable(),
  /** For each failed check that the executor called a flake, whether its rerun was accepted. */
  reruns: z.record(z.string(), z.boolean()),
});

const journalSchema = z.object({
  job: jobSchema.nullable(),
  /** The launch records of that job, as the forge should show them. */
  launches: z.array(launchRecordSchema),
  /** Why the issue is being parked, until that has been posted. */
  park: z.string().nullable(),
  pull: z.number().nullable(),
  hasWorktrees: z.boolean(),
  /** How often in a row the head was not to be found on `origin`, and when last. */
  misses: z.object({ count: z.number(), at: z.number() }).nullable(),
  laggingSince: z.number().nullable(),
  /** The state for which we last set the needs-operator label of a thread that a 0.2 agent shares. */
  labelledFor: z.string().nullable(),
  /** The start and head for which `MERGE_READY` was printed. */
  announced: z.string().nullable(),
  /** The review bot's rounds. One is never under way together with a job. */
  bot: roundsSchema.default(NO_ROUNDS),
});

export type Job = z.infer<typeof jobSchema>;
export type Journal = z.infer<typeof journalSchema>;

export const JOURNAL_FORMAT: StoredFormat<Journal> = { version: 1, schema: journalSchema };

export const BLANK_JOURNAL: Journal = {
  job: null,
  launches: [],
  park: null,
  pull: null,
  hasWorktrees: false,
  misses: null,
  laggingSince: null,
  labelledFor: null,
  announced: null,
  bot: NO_ROUNDS,
};

export function withJob(journal: Journal, job: Job, changes: Partial<Job>): Journal {
  return { ...journal, job: { ...job, ...changes } };
}

export function withoutJob(journal: Journal): Journal {
  return { ...journal, job: null, launches: released(journal.launches) };
}

export function endJob(journal: Journal, effects: Effect[] = []): Act<Journal> {
  return act(effects, withoutJob(journal));
}

export function parkFor(journal: Journal, reason: string): Act<Journal> {
  return act([], { ...withoutJob(journal), park: reason });
}
