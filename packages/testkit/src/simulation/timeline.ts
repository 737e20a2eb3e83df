import { setImmediate } from 'node:timers/promises';
import { VirtualClock } from '../memory/clock.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** Virtual time. One thing happens at a time, and all that follows from it at once is done before the next. */
export class Timeline {
  readonly clock = new VirtualClock();
  readonly start = this.clock.now();
  /** Latest first. */
  private readonly pending: { at: number; happen(): void }[] = [];

  now(): number {
    return this.clock.now();
  }

  after(ms: number, happen: () => void): void {
    const at = this.now() + Math.max(ms, 0);
    this.pending.splice(this.pending.findLastIndex((other) => other.at > at) + 1, 0, { at, happen });
  }

  async runFor(ms: number, isOver: () => boolean): Promise<void> {
    const end = this.now() + ms;
    for (let next = this.pending.at(-1); next && next.at <= end && !isOver(); next = this.pending.at(-1)) {
      this.pending.pop();
      this.clock.advance(next.at - this.now());
      next.happen();
      await setImmediate();
    }
    if (!isOver()) this.clock.advance(end - this.now());
  }
}
