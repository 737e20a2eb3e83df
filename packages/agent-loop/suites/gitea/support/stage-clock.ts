import { setTimeout as sleep } from 'node:timers/promises';

const TIMESTAMP = /(?<="(?:\w+_at|created|date|timestamp)":")2[^"]+/g;
const SINCE = /(?<=[?&]since=)[^&]+/;

/**
 * A real server's clock cannot be moved, so the proxy translates its times. Each step begins in a real second of
 * its own, and whatever is stamped until the next step reads as that step's time. A slow machine changes none.
 */
export class StageClock {
  /** It starts long ago, so that the command never takes its own clock for the forge's. */
  private readonly steps = [{ real: 0, staged: Date.UTC(2020, 0, 6, 9) }];

  now(): number {
    return this.stagedAt(Infinity);
  }

  async advance(ms: number): Promise<void> {
    const real = (Math.floor(Date.now() / 1000) + 1) * 1000;
    while (Date.now() < real) await sleep(real - Date.now());
    this.steps.push({ real, staged: this.now() + ms });
  }

  fromServer(json: string): string {
    return json.replace(TIMESTAMP, (time) => new Date(this.stagedAt(Date.parse(time))).toISOString());
  }

  toServer(path: string): string {
    return path.replace(SINCE, (time) => {
      const step = this.steps.find(({ staged }) => staged >= Date.parse(decodeURIComponent(time)));
      return new Date(step?.real ?? Date.now()).toISOString();
    });
  }

  private stagedAt(time: number): number {
    return this.steps.findLast(({ real }) => real <= time).staged;
  }
}
