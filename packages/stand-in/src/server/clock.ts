/** The forge's clock. It runs with the real one, and a test can move it. */
export class StandInClock {
  private offset: number;
  private readonly beforeMove: () => void;

  constructor(start: number, beforeMove: () => void) {
    this.offset = start - Date.now();
    this.beforeMove = beforeMove;
  }

  now(): number {
    return Date.now() + this.offset;
  }

  advance(milliseconds: number): void {
    this.beforeMove();
    this.offset += milliseconds;
  }
}

/** GitHub's times are whole seconds, so ties are normal. */
export function timestamp(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

export function timestampOrNull(time: number | null): string | null {
  return time === null ? null : timestamp(time);
}
