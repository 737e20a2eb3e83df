import { OutsideCallError } from '../../model/errors.ts';
import type { Ports } from '../../ports/ports.ts';
import { CutOffError } from '../cut-off.ts';

const LONGEST_BACK_OFF_MS = 60_000;

/** Keeps track of outside calls that fail, so that a driver backs off and goes on. */
export class Failures {
  inARow = 0;
  last: OutsideCallError | null = null;
  private since: number | null = null;
  private isThisTickBad = false;
  private isThisTickOffline = false;

  constructor(private readonly ports: Pick<Ports, 'clock' | 'reporter'>) {}

  add(error: OutsideCallError): void {
    if (error.message !== this.last?.message) {
      this.ports.reporter.report({
        level: 'warning',
        event: 'call-failed',
        message: `${error.message}; trying again`,
      });
    }
    this.last = error;
    this.isThisTickBad = true;
    // Otherwise each rerun would fall into the gap that the last one made, and be run again for ever.
    if (!(error instanceof CutOffError)) this.isThisTickOffline = error.failure === 'transient';
  }

  /** Ends a tick, and says how much longer than usual to wait for the next. */
  endTick(): number {
    const now = this.ports.clock.now();
    if (!this.isThisTickBad) {
      this.inARow = 0;
      this.since = null;
      return 0;
    }
    this.isThisTickBad = false;
    this.inARow++;
    const backOff = Math.min(250 * 2 ** this.inARow, LONGEST_BACK_OFF_MS);
    const wait = Math.max(backOff, (this.last?.retryAt ?? now) - now);
    this.since = this.isThisTickOffline ? (this.since ?? now) : null;
    this.isThisTickOffline = false;
    if (this.since !== null) this.ports.clock.addGap({ from: this.since, to: now + wait });
    return wait;
  }
}

/** Dead credentials, bad usage and our own faults do not get better by waiting. */
export function mayClear(error: unknown): error is OutsideCallError {
  return error instanceof OutsideCallError && error.failure !== 'credentials';
}

/** One item's trouble: it will not pass, and it says nothing about the other items. */
export function isRefusal(error: unknown): error is OutsideCallError {
  return error instanceof OutsideCallError && error.failure === 'refused';
}
