// One record a launch, so that processes which share a machine never overwrite each other's.
import { type Budget, DEFAULT_CONFIG } from '../config/config.ts';
import { type Spend, spendSchema } from '../ports/agents.ts';
import type { Store, StoredFormat } from '../ports/machine.ts';
import { isUsedUp } from './budget.ts';

const DAY_MS = 24 * 60 * 60_000;
const FORMAT: StoredFormat<Spend> = { version: 1, schema: spendSchema };
const FOLDER = 'daily-spend';

/** Sets what the launch of that brief at that time cost; null takes it off the books. */
export async function recordSpend(
  store: Store,
  briefId: string,
  at: number,
  spend: Spend | null,
): Promise<void> {
  const key = [FOLDER, `${at}-${briefId}`];
  await (spend ? store.write(key, FORMAT, spend) : store.delete(key));
}

/** This machine's launches of the last 24 hours. Older records are removed. */
export async function readDailySpend(store: Store, now: number): Promise<Spend[]> {
  const records = (await store.list([FOLDER])).map(async (name) => {
    if (Number.parseInt(name, 10) > now - DAY_MS) return (await store.read([FOLDER, name], FORMAT)) ?? [];
    await store.delete([FOLDER, name]);
    return [];
  });
  return (await Promise.all(records)).flat();
}

export async function isDailyBudgetUsedUp(store: Store, budget: Budget, now: number): Promise<boolean> {
  return isUsedUp(budget, await readDailySpend(store, now), DEFAULT_CONFIG.dailyBudget);
}
