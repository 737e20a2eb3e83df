import { type Clock, type Gap, OutsideCallError } from '@agent-loop/core/internal';
import { VirtualClock } from '../memory/clock.ts';
import { MINUTE } from './timeline.ts';
import type { World } from './world.ts';

/** One process, from its start to its crash. Whatever it waits for then never comes. */
export class Life implements Clock {
  private isDead = false;
  private wakesAt = 0;
  private readonly recorded = new VirtualClock();

  constructor(
    private readonly world: World,
    readonly name: string,
    private readonly onCrash: () => void,
  ) {}

  now(): number {
    return this.world.timeline.now();
  }

  gaps(): Gap[] {
    return this.recorded.gaps();
  }

  hasSleptSince(time: number): boolean {
    return this.gaps().some(({ to }) => to > time);
  }

  addGap(gap: Gap): void {
    this.recorded.addGap(gap);
  }

  sleep(ms: number): Promise<void> {
    const { timeline } = this.world;
    return new Promise((resolve) => {
      const wake = (): void => {
        if (this.wakesAt > this.now()) timeline.after(this.wakesAt - this.now(), wake);
        else if (!this.isDead) resolve();
      };
      timeline.after(ms, wake);
    });
  }

  /** The time that a request or its answer takes. The machine can fall asleep in the middle of it. */
  travel(ms: number): Promise<void> {
    if (this.world.strikes('naps')) this.suspend();
    return this.sleep(ms);
  }

  suspend(): void {
    const ms = this.world.dice.between(MINUTE, 8 * MINUTE);
    this.wakesAt = Math.max(this.wakesAt, this.now() + ms);
    this.addGap({ from: this.now(), to: this.wakesAt });
    this.world.note(this.name, `sleeps for ${Math.round(ms / 1000)}s`);
  }

  crash(when: string): void {
    if (this.isDead) return;
    this.isDead = true;
    this.world.note(this.name, `is killed ${when}`);
    this.onCrash();
  }

  /** A point at which the process may be killed. */
  async mayDie(when: string): Promise<void> {
    if (this.world.strikes('crashes')) this.crash(when);
    if (this.isDead) await new Promise(() => {});
  }

  mayFail(what: string): void {
    if (!this.world.strikes('failedCalls')) return;
    this.world.note(this.name, `gets a 502 ${what}`);
    throw new OutsideCallError('502', 'transient');
  }

  /** A write that leaves the machine. It can fail, or the process can die, both before and after it lands. */
  async send<Outcome>(what: string, write: () => Outcome | Promise<Outcome>): Promise<Outcome> {
    await this.travel(this.world.dice.between(50, 1500));
    await this.mayDie(`before it ${what}`);
    this.mayFail(`before it ${what}`);
    const outcome = await write();
    this.world.did(this.name, what);
    await this.mayDie('right after that');
    this.mayFail('although that was stored');
    return outcome;
  }
}
