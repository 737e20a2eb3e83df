import type { Clock } from '@agent-loop/core/internal';

/** Keeps each key's answer for a while. A failure is not kept. */
export function remembered<Value>(
  clock: Clock,
  read: (key: string) => Promise<Value>,
): (key: string, maxAgeMs: number) => Promise<Value> {
  const answers = new Map<string, { at: number; value: Promise<Value> }>();
  return (key, maxAgeMs) => {
    const known = answers.get(key);
    if (known && Math.abs(clock.now() - known.at) < maxAgeMs) return known.value;
    const value = read(key);
    answers.set(key, { at: clock.now(), value });
    value.catch(() => answers.delete(key));
    return value;
  };
}
