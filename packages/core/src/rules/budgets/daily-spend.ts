// One record a launch, so that processes which share a machine never overwrite each other's.

import { type Spend, spendSchema, UNKNOWN_SPEND } from '../../ports/agents.ts';
import type { Store, StoredFormat } from '../../ports/machine.ts';
import { type Budget, DEFAULT_CONFIG } from '../config/config.ts';
import { DAY_MS } from '../config/quantities.ts';
import { isUsedUp } from './budget.ts';

const FORMAT: StoredFormat<Spend> = { version: 1, schema: spendSchema };
const FOLDER = 'daily-spend';

function nameOf(briefId: string, at: number): string {
  return `${at}-${briefId}`;
}

/** Sets what the launch of that brief at that time cost; null takes it off the books. */
export async function recordSpend(
  store: Store,
  briefId: string,
  at: number,
  spend: Spend | null,
): Promise<void> {
  const key = [FOLDER, nameOf(briefId, at)];
  await (spend ? store.write(key, FORMAT, spend) : store.delete(key));
}

/** This machine's launches of the last 24 hours. Older records are removed. */
export async function readDailySpend(store: Store, now: number, except?: string): Promise<Spend[]> {
  const names = (await store.list([FOLDER])).filter((name) => name !== except);
  const records = names.map(async (name) => {
    if (Number.parseInt(name, 10) > now - DAY_MS) return (await store.read([FOLDER, name], FORMAT)) ?? [];
    await store.delete([FOLDER, name]);
    return [];
  });
  return (await Promise.all(records)).flat();
}

export async function isDailyBudgetUsedUp(store: Store, budget: Budget, now: number): Promise<boolean> {
  return isUsedUp(budget, await readDailySpend(store, now), DEFAULT_CONFIG.dailyBudget);
}

/** Puts a launch on the books if there is room. It writes before it counts, so two processes cannot both take the last place. */
export async function bookLaunch(
  store: Store,
  budget: Budget,
  briefId: string,
  at: number,
): Promise<boolean> {
  await recordSpend(store, briefId, at, UNKNOWN_SPEND);
  const others = await readDailySpend(store, at, nameOf(briefId, at));
  const isOver = isUsedUp(budget, others, DEFAULT_CONFIG.dailyBudget);
  if (isOver) await recordSpend(store, briefId, at, null);
  return !isOver;
}
