// How a step of delivery notes what became of the commit.

import type { Work } from '../engine/loop.ts';
import { type Journal, withTurn } from './journal.ts';
import type { AtWork } from './step.ts';
import type { Committed, Shipment } from './turn-state.ts';

/** How often work that cannot be pushed goes back to the agent. */
export const MAX_SETBACKS = 2;

export const DELIVERY: Work = { role: 'executor', stage: 'finish' };

export function shipped({ journal, turn }: AtWork, shipment: Shipment): Journal {
  return withTurn(journal, turn, { shipment });
}

export function passed(at: AtWork, commit: Committed, check: string): Journal {
  return shipped(at, { ...commit, passed: [...commit.passed, check] });
}

/** `problem` is our own wording and may be posted. `output` is for the agent only. */
export function refused(at: AtWork, problem: string, output: string): Journal {
  return shipped(at, { phase: 'refused', problem, output });
}
