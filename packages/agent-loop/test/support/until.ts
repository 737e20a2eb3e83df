import { setTimeout as sleep } from 'node:timers/promises';

/** Only ends a test that hangs; nothing is timed by it. */
const GIVE_UP_MS = 150_000;

/** Resolves with the first truthy value that `probe` gives. */
export async function until<Value>(probe: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  const deadline = Date.now() + GIVE_UP_MS;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value) return value;
    await sleep(20);
  }
  throw new Error(`This never became true: ${probe}`);
}
