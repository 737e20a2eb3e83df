import {
  configSchema,
  createEngine,
  createPrReview,
  type ForgePorts,
  type PrReviewRequest,
  type StoreKey,
  savedCountsOf,
  single,
} from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import { roleCloneOf } from '@agent-loop/runtime';
import * as z from 'zod';
import type { Context } from '../context.ts';
import { openWorktreeRoot } from '../drivers/open-agent/clone.ts';
import type { OpenLoop } from '../drivers/open-agent/open-loop.ts';
import { findRunner, openLoopPorts } from '../loop-ports.ts';
import { whileOnlyOne } from '../review-command.ts';
import { openSession, requireCheckout, requireConfig, type Session } from '../session.ts';
import { readSavedState } from './saved-state.ts';

const optionsSchema = z.object({
  repo: z.string(),
  number: z.number(),
  merge: configSchema.shape.autoMerge.nullable(),
  maxRounds: z.number().nullable(),
  intervalMs: z.number(),
  timeoutMs: z.number(),
});

export type PrReviewOptions = z.infer<typeof optionsSchema>;

/** Merging is the operator's, so an agent's clone never does it. */
export function isAgentsClone({ cwd }: Context): boolean {
  return roleCloneOf(cwd) !== null;
}

/** The launch records keep other machines out, and this lock the other clones of this one. */
function lockKeyOf({ repo, number }: PrReviewOptions): StoreKey {
  return ['pr-review-lock', repo.toLowerCase(), String(number)];
}

export function whileOnlyLoop<Value>(
  context: Context,
  options: PrReviewOptions,
  work: () => Promise<Value>,
): Promise<Value> {
  const holder = (pid: number): string =>
    `process ${pid} already holds ${options.repo}#${options.number}: wait for it, or stop it`;
  return whileOnlyOne(context, lockKeyOf(options), holder, work);
}

/** An open agent has a runner of its own, because it may not write the worktrees of a launched one. */
export async function requestFor(
  context: Context,
  session: Session,
  options: PrReviewOptions,
  start: { id: string; isOpenAgent: boolean },
): Promise<PrReviewRequest> {
  const checkout = requireCheckout(session.checkout);
  return {
    ...options,
    bot: botFor,
    runner: await findRunner(context, checkout, start.isOpenAgent ? 'open pr-review' : 'pr-review'),
    repository: await session.forge.repository(),
    startId: start.id,
    merge: isAgentsClone(context) ? 'off' : options.merge,
    saved: savedCountsOf(await readSavedState(context.cwd, checkout.root), options.repo, options.number),
  };
}

/** For `next` and `done`. */
export async function openPrReview(context: Context, saved: unknown, startId: string): Promise<OpenLoop> {
  const options = optionsSchema.parse(saved);
  const session = await openSession(context, options);
  // The start has already said what there is to say about the block.
  const config = await requireConfig({ ...context, reporter: { report() {} } }, session);
  const worktreeRoot = openWorktreeRoot(requireCheckout(session.checkout).root);
  const ports: ForgePorts = await openLoopPorts(context, session, { worktreeRoot });
  const request = await requestFor(context, session, options, { id: startId, isOpenAgent: true });
  return {
    agenda: single(createEngine(createPrReview(request), ports)),
    config,
    intervalMs: options.intervalMs,
    lockKey: lockKeyOf(options),
    release: async () =>
      void (await createEngine(createPrReview({ ...request, isReleasing: true }), ports).advance()),
  };
}
