import type { Life } from './life.ts';
import { MINUTE } from './timeline.ts';
import type { World } from './world.ts';

/** A lease runs out while its holder sleeps, and nothing can tell the sleeper before it looks again. */
const LEASE_MS = 6 * MINUTE;

/** Who has an executor at work on which job. */
export class Executors {
  private atWork: { life: Life; job: number }[] = [];

  constructor(private readonly world: World) {}

  begin(life: Life, job: number): void {
    const since = this.world.timeline.now() - LEASE_MS;
    const other = this.atWork.find((each) => each.job === job && !each.life.hasSleptSince(since));
    if (other && !life.hasSleptSince(since))
      this.world.violate('two-executors', `${other.life.name} and ${life.name} both work on #${job}`);
    this.atWork.push({ life, job });
  }

  /** An agent dies with its runner. */
  end(life: Life, job?: number): void {
    this.atWork = this.atWork.filter((each) => each.life !== life || (job ?? each.job) !== each.job);
  }
}
