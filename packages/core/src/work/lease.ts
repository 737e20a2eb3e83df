// An open launch record is a lease on the job. A runner writes its own, reads again, and only then starts.

import type { Spend } from '../ports/agents.ts';
import { wasPaidFor } from '../rules/budgets/budget.ts';
import type { Job } from './job.ts';
import type { LaunchRecord } from './launch-records.ts';

export interface Rival {
  launch: LaunchRecord;
  /**
   * Of two that wrote at once, the one with the higher comment id withdraws. The other waits for that,
   * because it cannot know whether the first had already started.
   */
  outranksUs: boolean;
}

/** The other runner that holds the job now, the best-ranked first. */
export function findRival({ logs, copies }: Job['lease'], runnerId: string, now: number): Rival | null {
  const byRank = logs.toSorted((left, right) => left.commentId - right.commentId);
  const rankOf = (id: string): number =>
    // An earlier release ranks by the copy, and both must agree on who withdraws.
    copies.find(({ marker }) => marker?.runner === id)?.id ??
    byRank.find(({ runner }) => runner === id)?.commentId ??
    Number.POSITIVE_INFINITY;
  for (const log of byRank.filter(({ runner }) => runner !== runnerId)) {
    const launch = log.launches.findLast(({ state, expires }) => state === 'open' && expires > now);
    if (launch) return { launch, outranksUs: rankOf(log.runner) < rankOf(runnerId) };
  }
  return null;
}

/** A quarter longer than one turn or command may take, so that quick steps need no renewal. */
function expiryFrom(now: number, timeoutMs: number): number {
  return now + Math.ceil(timeoutMs * 1.25);
}

export type LaunchPlan = Pick<
  LaunchRecord,
  'id' | 'role' | 'task' | 'head' | 'branch' | 'period' | 'after' | 'isRequested'
>;

export function openLaunch(
  records: readonly LaunchRecord[],
  plan: LaunchPlan,
  now: number,
  timeoutMs: number,
): LaunchRecord[] {
  return [
    ...released(records),
    { ...plan, at: now, expires: expiryFrom(now, timeoutMs), state: 'open', spend: null },
  ];
}

/** Leases shorter than this would be renewed faster than the forge answers. */
const MIN_RENEWAL_GAP_MS = 5000;

/** The records with the last one open for another whole step; null when it already is. */
export function renewed(
  records: readonly LaunchRecord[],
  now: number,
  timeoutMs: number,
): LaunchRecord[] | null {
  const last = records.at(-1);
  const expires = expiryFrom(now, timeoutMs);
  const slack = Math.max(timeoutMs / 4, MIN_RENEWAL_GAP_MS);
  if (last === undefined || (last.state === 'open' && expires - last.expires < slack)) return null;
  return records.with(-1, { ...last, state: 'open', expires });
}

/** Gives up the lease. A record that never came to a launch is taken back. */
export function released(records: readonly LaunchRecord[]): LaunchRecord[] {
  return records.map((record) =>
    record.state === 'open' ? { ...record, state: record.spend ? 'closed' : 'withdrawn' } : record,
  );
}

/** Books a launch's end on the open record. */
export function charged(records: readonly LaunchRecord[], spend: Spend, counts: boolean): LaunchRecord[] {
  const last = records.at(-1);
  if (last === undefined) return [];
  if (counts) return records.with(-1, { ...last, spend });
  const state = wasPaidFor(spend) ? 'closed' : 'withdrawn';
  return records.with(-1, { ...last, spend, state, wasRefused: true });
}

/** Whether the last record is open and its launch is still to come. */
export function hasUnusedLaunch(records: readonly LaunchRecord[]): boolean {
  const last = records.at(-1);
  return last?.state === 'open' && last.spend === null;
}
