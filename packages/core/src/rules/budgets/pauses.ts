import * as z from 'zod';
import type { LaunchEnding } from '../../ports/agents.ts';
import type { Store, StoredFormat } from '../../ports/machine.ts';

const FIRST_BACK_OFF_MS = 5000;
const LONGEST_BACK_OFF_MS = 30 * 60_000;

const pauseSchema = z.object({ until: z.number(), reason: z.string(), inARow: z.number() });
const FORMAT: StoredFormat<Pause> = { version: 1, schema: pauseSchema };

/** An agent whose provider has turned it away. Every process on the machine obeys it. */
export type Pause = z.infer<typeof pauseSchema>;

type ProviderRefusal = Extract<LaunchEnding, { kind: 'usage-limit' | 'outage' | 'login' }>;

export function pauseAfter(refusal: ProviderRefusal, last: Pause | null, now: number): Pause {
  const inARow = (last?.inARow ?? 0) + 1;
  const backOff = now + Math.min(FIRST_BACK_OFF_MS * 2 ** (inARow - 1), LONGEST_BACK_OFF_MS);
  if (refusal.kind === 'outage')
    return { until: backOff, reason: `its provider is failing (${refusal.detail})`, inARow };
  if (refusal.kind === 'login')
    return { until: now + LONGEST_BACK_OFF_MS, reason: `it is not signed in: ${refusal.fix}`, inARow };
  const reset = refusal.resetsAt ?? now + LONGEST_BACK_OFF_MS;
  // A reset that has already passed, or is always a second away, must not turn into a tight loop.
  return {
    until: reset > now && inARow === 1 ? reset : Math.max(reset, backOff),
    reason: 'it has reached its usage limit',
    inARow,
  };
}

export function readPause(store: Store, agent: string): Promise<Pause | null> {
  return store.read(['pauses', agent], FORMAT);
}

export function writePause(store: Store, agent: string, pause: Pause | null): Promise<void> {
  return pause ? store.write(['pauses', agent], FORMAT, pause) : store.delete(['pauses', agent]);
}

/** The agents that are paused now. */
export async function readPauses(store: Store, now: number): Promise<(Pause & { agent: string })[]> {
  const pauses = (await store.list(['pauses'])).map(async (agent) => {
    const pause = await readPause(store, agent);
    return pause && pause.until > now ? { ...pause, agent } : [];
  });
  return (await Promise.all(pauses)).flat();
}
