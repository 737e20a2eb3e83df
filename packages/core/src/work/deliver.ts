// The one way from what an agent left to the branch: commit, check, push, or send it back.

import { warn } from '../engine/effects.ts';
import { type Act, act, ask } from '../engine/loop.ts';
import { oneLine } from '../rules/text/characters.ts';
import { checkGates } from './check-gates.ts';
import { NEW_CHECKOUT } from './checkout.ts';
import { threadOf } from './job.ts';
import { type Journal, parkFor, withTrouble, withTurn } from './journal.ts';
import { checkProof, checkRepros } from './proof/before-push.ts';
import { DELIVERY, MAX_SETBACKS, refused, shipped } from './shipment.ts';
import type { AtWork, InWorktree } from './step.ts';
import { type Committed, NEW_SHIPMENT, type Shipment, type Turn } from './turn-state.ts';

export interface DeliveryPlan {
  /** Used when the executor wrote none. */
  message: string;
  /** Stage only these. */
  paths?: string[];
  /** The kind's own look at the commit, before any gate can be fooled by it. Null once it is content. */
  inspect?(shipment: Extract<Shipment, { head: string }>): Act<Journal> | null;
  giveUp(problem: string, tries: number): Act<Journal>;
}

/**
 * The next step of one check of a commit; null once the commit has passed. It notes a pass with `passed`, and
 * sends the work back with `refused`.
 */
type PushCheck = (at: InWorktree, commit: Committed) => Act<Journal> | null;

/** What a commit must pass before it is pushed, in order. */
const BEFORE_PUSH: PushCheck[] = [checkGates, checkRepros, checkProof];

/** Null once the work is pushed, or when there is none. */
export function deliver(at: InWorktree, plan: DeliveryPlan): Act<Journal> | null {
  const shipment = at.turn.shipment ?? NEW_SHIPMENT;
  const inspecting = 'head' in shipment && plan.inspect?.(shipment);
  if (inspecting) return inspecting;
  switch (shipment.phase) {
    case 'commit':
      return commit(at, plan);
    case 'gates':
      return (
        BEFORE_PUSH.reduce<Act<Journal> | null>((next, check) => next ?? check(at, shipment), null) ??
        push(at, shipment)
      );
    case 'unchanged':
      return checkProof(at, shipment);
    case 'refused':
      return sendBack(at, plan, shipment);
    case 'behind':
      return catchUp(at);
    default:
      return null;
  }
}

function commit(at: InWorktree, { message, paths }: DeliveryPlan): Act<Journal> {
  const { job, turn, checkout } = at;
  const { signOff, turnTimeoutMs: timeoutMs } = job.config;
  const request = {
    workdir: checkout.workdir,
    message: turn.commitMessage ?? message,
    paths,
    signOff,
    timeoutMs,
  };
  return ask(
    [{ type: 'commit', request }],
    (outcome) => {
      if (outcome.kind === 'refused') return refused(at, 'the commit was refused', outcome.output);
      const { head, leftOut } = outcome;
      return shipped(
        at,
        head === checkout.start
          ? { phase: 'unchanged', head }
          : { phase: 'gates', head, passed: [], leftOut },
      );
    },
    DELIVERY,
  );
}

function push(at: InWorktree, { head, passed }: Committed): Act<Journal> {
  const { job, turn, checkout } = at;
  const { allowSecrets, turnTimeoutMs: timeoutMs } = job.config;
  const request = { workdir: checkout.workdir, commit: head, branch: turn.branch, allowSecrets, timeoutMs };
  return ask(
    [{ type: 'push', request }],
    (outcome) => {
      if (outcome.kind === 'pushed') return shipped(at, { phase: 'pushed', head, passed });
      if (outcome.kind === 'behind') return shipped(at, { phase: 'behind' });
      if (outcome.remedy === undefined) return refused(at, 'the push was refused', outcome.output);
      const again = withTurn(at.journal, turn, { ...anotherTry(turn), shipment: NEW_SHIPMENT });
      return withTrouble(again, `the push was refused (${oneLine(outcome.output)}): ${outcome.remedy}`);
    },
    DELIVERY,
  );
}

function anotherTry({ gateCheckout }: Turn): Partial<Turn> {
  return { change: null, gateCheckout: gateCheckout && NEW_CHECKOUT };
}

function sendBack(
  { job, journal, turn }: AtWork,
  plan: DeliveryPlan,
  { problem, output }: Turn['setbacks'][number],
): Act<Journal> {
  if (turn.setbacks.length >= MAX_SETBACKS) return plan.giveUp(problem, turn.setbacks.length + 1);
  const setbacks = [...turn.setbacks, { problem, output }];
  return act(
    [warn('not-pushed', `not pushed, because ${problem}; it goes back to the executor`, threadOf(job))],
    withTurn(journal, turn, { ...anotherTry(turn), setbacks, brief: null, result: null, shipment: null }),
  );
}

function catchUp({ journal, turn }: AtWork): Act<Journal> {
  if (turn.setbacks.length > MAX_SETBACKS)
    return parkFor(journal, 'the branch keeps moving while the executor works');
  const setbacks = [...turn.setbacks, { problem: 'the branch moved meanwhile', output: '' }];
  return act(
    [],
    withTurn(journal, turn, {
      ...anotherTry(turn),
      setbacks,
      checkout: NEW_CHECKOUT,
      shipment: NEW_SHIPMENT,
    }),
  );
}
