import type { Clock } from '@agent-loop/core/internal';

const TOLERANCE_MS = 2000;

export interface ForgeClock {
  now(): number;
  /** Takes the `Date` header of an answer that has just arrived. */
  observe(date: string | undefined, sentAt: number): void;
}

/** The machine's clock, corrected when it is plainly off: the header is only good to the second. */
export function createForgeClock(clock: Clock): ForgeClock {
  let skew = 0;
  return {
    now: () => clock.now() + skew,
    observe(date, sentAt) {
      const stamped = Date.parse(date ?? '');
      if (Number.isNaN(stamped)) return;
      // The answer was stamped at some time between sending and now, so a slow answer is no skew.
      const isOff = stamped > clock.now() + TOLERANCE_MS || stamped + 1000 < sentAt - TOLERANCE_MS;
      skew = isOff ? stamped - clock.now() : 0;
    },
  };
}
