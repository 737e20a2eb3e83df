import type { Clock } from '@agent-loop/core/internal';
import pLimit from 'p-limit';

/** Returns a gate that lets at most `count` callers through in any stretch of `periodMs`. */
export function createPace(count: number, periodMs: number, clock: Clock): () => Promise<void> {
  const passedAt: number[] = [];
  const inTurn = pLimit(1);
  return () =>
    inTurn(async () => {
      const oldest = passedAt.length < count ? undefined : passedAt.shift();
      // The cap is for a clock that was set back.
      const waitMs = oldest === undefined ? 0 : Math.min(oldest + periodMs - clock.now(), periodMs);
      if (waitMs > 0) await clock.sleep(waitMs);
      passedAt.push(clock.now());
    });
}
