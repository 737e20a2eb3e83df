import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { afterTimeAwake } from './awake-timer.ts';
import { createClock } from './clock.ts';

const HOUR = 3_600_000;
beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

test('a jump of the clock is a gap, merged with time offline; time awake is none', () => {
  const clock = createClock();
  vi.advanceTimersByTime(HOUR);
  expect(clock.gaps()).toEqual([]);
  vi.setSystemTime(9 * HOUR);
  expect(clock.gaps()).toEqual([{ from: HOUR, to: 9 * HOUR }]);
  clock.addGap({ from: 8 * HOUR, to: 10 * HOUR });
  clock.addGap({ from: 5, to: 6 });
  expect(clock.gaps()).toEqual([
    { from: 5, to: 6 },
    { from: HOUR, to: 10 * HOUR },
  ]);
});

test('a deadline does not count a jump', () => {
  const expire = vi.fn();
  afterTimeAwake(60_000, expire);
  vi.setSystemTime(9 * HOUR);
  vi.advanceTimersByTime(59_999);
  expect(expire).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(expire).toHaveBeenCalledOnce();
});

test('sleep ends when its time has come, or when we are asked to stop', async () => {
  const stop = new AbortController();
  const clock = createClock(stop.signal);
  const woken: string[] = [];
  void clock.sleep(HOUR).then(() => woken.push('hour'));
  const day = clock.sleep(24 * HOUR).then(() => woken.push('day'));
  vi.setSystemTime(2 * HOUR);
  await vi.advanceTimersByTimeAsync(1000);
  expect(woken).toEqual(['hour']);
  stop.abort();
  await day;
  expect(woken).toEqual(['hour', 'day']);
});
