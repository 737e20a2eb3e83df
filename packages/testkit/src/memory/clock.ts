import type { Clock, Gap } from '@agent-loop/core/internal';

const START = Date.UTC(2026, 0, 5, 9);

/** Time that moves only when it is told to. `sleep` moves it at once. */
export class VirtualClock implements Clock {
  private recorded: Gap[] = [];

  constructor(private time: number = START) {}

  now(): number {
    return this.time;
  }

  advance(ms: number): void {
    this.time += Math.max(ms, 0);
  }

  async sleep(ms: number): Promise<void> {
    this.advance(ms);
  }

  /** The machine is asleep for this long. */
  suspend(ms: number): void {
    this.addGap({ from: this.time, to: this.time + ms });
    this.advance(ms);
  }

  gaps(): Gap[] {
    return this.recorded;
  }

  addGap(gap: Gap): void {
    if (gap.to <= gap.from) return;
    const touching = this.recorded.filter(({ from, to }) => from <= gap.to && to >= gap.from);
    const joined = {
      from: Math.min(gap.from, touching[0]?.from ?? gap.from),
      to: Math.max(gap.to, touching.at(-1)?.to ?? gap.to),
    };
    const others = this.recorded.filter((other) => !touching.includes(other));
    this.recorded = [...others, joined].sort((left, right) => left.from - right.from);
  }
}
