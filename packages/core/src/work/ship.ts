import * as z from 'zod';
import { say } from '../engine/effects.ts';
import { type Act, ask, type Work } from '../engine/loop.ts';
import type { Config } from '../rules/config/config.ts';
import type { ReadyCheckout } from './checkout.ts';
import { describeGateFailure, type Gate, runGate } from './gates.ts';

/** Taking what an agent left to the branch: commit, gates, push. */
export const shipmentSchema = z.discriminatedUnion('phase', [
  z.object({ phase: z.literal('commit') }),
  z.object({
    phase: z.literal('gates'),
    head: z.string(),
    passed: z.array(z.string()),
    /** Changed files that the commit does not have. */
    leftOut: z.array(z.string()).optional(),
  }),
  z.object({ phase: z.literal('pushed'), head: z.string(), passed: z.array(z.string()) }),
  /** The agent left nothing to push. */
  z.object({ phase: z.literal('unchanged'), head: z.string() }),
  /** `problem` is our own wording and may be posted. `output` is for the agent only. */
  z.object({ phase: z.literal('refused'), problem: z.string(), output: z.string() }),
  /** Somebody pushed meanwhile: check out again, which merges their commits, then ship again. */
  z.object({ phase: z.literal('behind') }),
]);

export type Shipment = z.infer<typeof shipmentSchema>;

export const NEW_SHIPMENT: Shipment = { phase: 'commit' };

export interface ShipPlan {
  checkout: ReadyCheckout;
  branch: string;
  message: string;
  /** Stage only these. */
  paths?: string[];
  gates: Gate[];
  /** Where they run, if not in the checkout. */
  gateWorkdir?: string;
  config: Config;
  /** The issue or pull request that progress lines name. */
  number: number;
}

const WORK: Work = { role: 'executor', stage: 'finish' };

export function advanceShipment<Journal>(
  state: Extract<Shipment, { phase: 'commit' | 'gates' }>,
  plan: ShipPlan,
  store: (state: Shipment) => Journal,
): Act<Journal> {
  const { workdir, start } = plan.checkout;
  const timeoutMs = plan.config.turnTimeoutMs;
  if (state.phase === 'commit') {
    return ask(
      [{ type: 'commit', request: { workdir, message: plan.message, paths: plan.paths, timeoutMs } }],
      (outcome) => {
        if (outcome.kind === 'refused')
          return store({ phase: 'refused', problem: 'the commit was refused', output: outcome.output });
        const { head, leftOut } = outcome;
        return store(
          head === start ? { phase: 'unchanged', head } : { phase: 'gates', head, passed: [], leftOut },
        );
      },
      WORK,
    );
  }

  const gate = plan.gates.find(({ name }) => !state.passed.includes(name));
  if (gate) {
    const progress =
      gate.name === 'install' ? [] : [say('gate', `running ${gate.name}: ${gate.command}`, plan.number)];
    return ask(
      [...progress, runGate(gate, plan.gateWorkdir ?? workdir, plan.config)],
      (result) =>
        store(
          result.passed
            ? { ...state, passed: [...state.passed, gate.name] }
            : {
                phase: 'refused',
                problem: describeGateFailure(gate, result),
                output: `$ ${gate.command}\n${result.output}`,
              },
        ),
      WORK,
    );
  }

  return ask(
    [{ type: 'push', request: { workdir, commit: state.head, branch: plan.branch, timeoutMs } }],
    (outcome) => {
      if (outcome.kind === 'refused')
        return store({ phase: 'refused', problem: 'the push was refused', output: outcome.output });
      return store(
        outcome.kind === 'behind'
          ? { phase: 'behind' }
          : { phase: 'pushed', head: state.head, passed: state.passed },
      );
    },
    WORK,
  );
}
