// Quick steps on this machine share one snapshot. Whatever others will see, and any launch, rests on a fresh one.

import type { Effect } from './effects.ts';
import type { Act, Step } from './loop.ts';

const LOCAL: readonly Effect['type'][] = ['prepare', 'install', 'commit', 'diff', 'gate', 'scan', 'remove'];
const MAX_AGE_MS = 2000;
/** After these, a snapshot is still fresh if it is no older than a new one would be by the time that it came. */
const OF_GIT: readonly Effect['type'][] = ['prepare', 'commit', 'diff', 'scan'];
const ONE_READING_MS = 250;

export interface Kept<Snapshot> {
  snapshot: Snapshot;
  at: number;
  /** It serves only for steps on this machine. */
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
  const age = Math.abs(now - read.at);
  if (age < ONE_READING_MS && step.effects.every(({ type }) => OF_GIT.includes(type))) return read;
  return staysOnMachine(step) && age < MAX_AGE_MS ? { ...read, isAged: true } : null;
}
