// Quick steps on this machine share one snapshot. Whatever others will see, and any launch, rests on a fresh one.

import type { Effect } from './effects.ts';
import type { Act, Step } from './loop.ts';

const LOCAL: readonly Effect['type'][] = ['prepare', 'install', 'commit', 'diff', 'gate', 'scan', 'remove'];
const MAX_AGE_MS = 2000;

export interface Kept<Snapshot> {
  snapshot: Snapshot;
  at: number;
  /** Something has been done since it was read. */
  isAged: boolean;
}

export function staysOnMachine(step: Step<unknown>): boolean {
  return step.kind === 'act' && step.effects.every(({ type }) => LOCAL.includes(type));
}

export function keptAfter<Snapshot>(
  step: Act<unknown>,
  read: Kept<Snapshot>,
  now: number,
): Kept<Snapshot> | null {
  if (step.effects.length === 0) return read;
  return staysOnMachine(step) && now - read.at < MAX_AGE_MS ? { ...read, isAged: true } : null;
}
