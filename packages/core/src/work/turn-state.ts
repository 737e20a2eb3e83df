import * as z from 'zod';
import { briefSchema } from '../model/brief.ts';
import { type Role, roleSchema } from '../model/roles.ts';
import { botFindingSchema } from '../ports/review-bot.ts';
import { ledgerSchema } from '../rules/findings/ledger.ts';
import { linePlaceSchema } from '../rules/findings/on-lines.ts';
import { parseResult, type TaskResult } from '../tasks/results.ts';
import { onBaseSchema } from './base/state.ts';
import { checkoutSchema, NEW_CHECKOUT } from './checkout.ts';
import { isContribution, type Job } from './job.ts';
import { turnReprosSchema } from './proof/state.ts';

const paths = z.array(z.string());

export const worktreeNameSchema = z.object({ name: z.string(), leftovers: z.enum(['keep', 'discard']) });

/** How far the executor's work is on its way to the branch. */
const shipmentSchema = z.discriminatedUnion('phase', [
  z.object({ phase: z.literal('commit') }),
  /** `passed` names the gates and other checks that the commit has been through. `leftOut` are changed files that it lacks. */
  z.object({
    phase: z.literal('gates'),
    head: z.string(),
    passed: z.array(z.string()),
    leftOut: paths.optional(),
  }),
  z.object({ phase: z.literal('pushed'), head: z.string(), passed: z.array(z.string()) }),
  /** The agent left nothing to push. */
  z.object({ phase: z.literal('unchanged'), head: z.string() }),
  /** `problem` is our own wording and may be posted. `output` is for the agent only. */
  z.object({ phase: z.literal('refused'), problem: z.string(), output: z.string() }),
  /** Somebody pushed meanwhile: check out again, which merges their commits, then ship again. */
  z.object({ phase: z.literal('behind') }),
]);

/** What a turn on a review bot's findings keeps besides. */
const roundSchema = z.object({
  number: z.number(),
  /** What the head got. */
  score: z.number().nullable(),
  sameScoreCount: z.number(),
  findings: z.array(botFindingSchema.extend({ claim: z.string() })),
  ledger: ledgerSchema,
  /** The ledger as it will be after the push. */
  ledgerAfter: ledgerSchema.nullable(),
  /** What the agent has reported of its fixes, over all its tries. */
  files: paths,
  fixes: z.array(z.object({ id: z.string(), files: paths, note: z.string() })),
  summary: z.string(),
  /** Why it ends without a push. */
  problem: z.string().nullable(),
  isBlocked: z.boolean().optional(),
  question: z.object({ question: z.string(), context: z.string(), replyWith: z.string() }).nullable(),
});

const resultSchema = z
  .object({ task: briefSchema.shape.task, result: z.unknown() })
  .refine(({ task, result }) => !('problem' in parseResult(task, result))) as z.ZodType<TaskResult>;

/** One role's turn, from its worktree to its post. */
export const turnSchema = z.object({
  id: z.string(),
  role: roleSchema,
  /** A name in `STEPS`. */
  task: z.string(),
  /** The operator asked for it, so it is no round. */
  isRequested: z.boolean(),
  wasIssueOpen: z.boolean().optional(),
  /** Its worktree is then the default branch, and only the prover has the head. */
  isContribution: z.boolean().optional(),
  /** Null before there is a pull request. */
  head: z.string().nullable(),
  branch: z.string(),
  base: z.string(),
  checkout: checkoutSchema,
  /** An agent has been in that worktree. */
  isTouched: z.boolean(),
  /** A checkout of the commit alone, for the gates, when the first one holds files that were not reported. */
  gateCheckout: checkoutSchema.nullable(),
  /** Worktrees that end with the turn. */
  scratch: z.array(worktreeNameSchema),
  /** What the work changes. */
  change: z.object({ isEmpty: z.boolean(), flags: z.array(z.string()) }).nullable(),
  brief: briefSchema.nullable(),
  /** The keys of the open items that the brief holds. */
  answers: z.array(z.string()),
  /** The pull request template that the brief holds. */
  template: z.string().nullable(),
  result: resultSchema.nullable(),
  /** The executor's latest, which a later try need not repeat. */
  commitMessage: z.string().nullable(),
  /** Null until there is work to ship. */
  shipment: shipmentSchema.nullable(),
  /** Each time that the work could not be pushed. */
  setbacks: z.array(z.object({ problem: z.string(), output: z.string() })),
  /** The run of `gate` on the head. Until `isScanned`, its output may not be posted. */
  gate: z.object({ passed: z.boolean(), output: z.string(), isScanned: z.boolean() }).nullable(),
  /** For each failed check that the executor called a flake, whether its rerun was accepted. */
  reruns: z.record(z.string(), z.boolean()),
  /** When a rerun was last put off, because other jobs of its run were going. */
  putOffAt: z.number().nullable(),
  round: roundSchema.nullable(),
  /** The issues that a split has created, by their place in it. */
  parts: z.record(z.string(), z.number()).default({}),
  repros: turnReprosSchema.optional(),
  /** The findings that go on lines of the diff. */
  onLines: z.object({ places: z.array(linePlaceSchema), arePosted: z.boolean() }).optional(),
  onBase: onBaseSchema.optional(),
});

export type Shipment = z.infer<typeof shipmentSchema>;
export type Committed = Extract<Shipment, { phase: 'gates' }>;
export type Round = z.infer<typeof roundSchema>;
export type Turn = z.infer<typeof turnSchema>;
export type RoundTurn = Turn & { head: string; round: Round };

export const NEW_SHIPMENT: Shipment = { phase: 'commit' };

export const BLANK_TURN: Omit<Turn, 'id' | 'role' | 'task' | 'head' | 'branch' | 'base'> = {
  isRequested: false,
  checkout: NEW_CHECKOUT,
  isTouched: false,
  gateCheckout: null,
  scratch: [],
  change: null,
  brief: null,
  answers: [],
  template: null,
  result: null,
  commitMessage: null,
  shipment: null,
  setbacks: [],
  gate: null,
  reruns: {},
  putOffAt: null,
  round: null,
  parts: {},
};

/** Whether dropping the turn could throw away an agent's result. */
export function isPaidFor({ result, round }: Turn): boolean {
  return result !== null || round !== null;
}

/** A turn on the job's present head. `name` starts its id. */
export function newTurn(job: Job, role: Role, task: string, name = `${job.ref.number}-${task}`): Turn {
  const { run, open, now } = job;
  return {
    ...BLANK_TURN,
    id: `${name}-${now.toString(36)}-${run.runner.id.slice(0, 4)}`,
    role,
    task,
    head: open?.snapshot.pull.head ?? null,
    wasIssueOpen: job.issue?.issue.state === 'open',
    ...(isContribution(job) && { isContribution: true }),
    branch: job.branch,
    base: open?.snapshot.pull.base ?? run.defaultBranch,
  };
}
