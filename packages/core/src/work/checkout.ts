import * as z from 'zod';
import { type Act, ask, type Work } from '../engine/loop.ts';
import type { WorktreeRequest } from '../ports/workspace.ts';
import type { Config } from '../rules/config/config.ts';

const worktreeSchema = z.object({ workdir: z.string(), start: z.string(), conflicts: z.array(z.string()) });

/** Getting a worktree ready for a turn or a gate: check out, copy files, install. */
export const checkoutSchema = z.discriminatedUnion('phase', [
  z.object({ phase: z.literal('prepare') }),
  worktreeSchema.extend({ phase: z.literal('install') }),
  /** A failed install stops nothing here: mending it may be the agent's very job. */
  worktreeSchema.extend({ phase: z.literal('ready'), installFailure: z.string().nullable() }),
  z.object({ phase: z.literal('missing') }),
]);

export type CheckoutState = z.infer<typeof checkoutSchema>;
export type ReadyCheckout = Extract<CheckoutState, { phase: 'ready' }>;

export type PendingCheckout = Extract<CheckoutState, { phase: 'prepare' | 'install' }>;

export const NEW_CHECKOUT: CheckoutState = { phase: 'prepare' };

/** The next step of a checkout that is neither ready nor missing. `store` puts its state into the journal. */
export function advanceCheckout<Journal>(
  state: PendingCheckout,
  plan: { worktree: Omit<WorktreeRequest, 'copyFiles'>; config: Config; work: Work },
  store: (state: CheckoutState) => Journal,
): Act<Journal> {
  const { install, copyFiles, turnTimeoutMs } = plan.config;
  if (state.phase === 'install' && install !== null) {
    return ask(
      [{ type: 'install', request: { workdir: state.workdir, command: install, timeoutMs: turnTimeoutMs } }],
      (result) => store({ ...state, phase: 'ready', installFailure: result.passed ? null : result.output }),
      plan.work,
    );
  }
  return ask(
    [{ type: 'prepare', request: { ...plan.worktree, copyFiles } }],
    (outcome) => {
      if (outcome.kind === 'missing') return store({ phase: 'missing' });
      const { workdir, start, conflicts } = outcome;
      const worktree = { workdir, start, conflicts };
      return store(
        install === null
          ? { ...worktree, phase: 'ready', installFailure: null }
          : { ...worktree, phase: 'install' },
      );
    },
    plan.work,
  );
}
