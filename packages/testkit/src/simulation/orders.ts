// The operator's cancel and steer, and the turns that they must end.
import { type Brief, cancelBody, steerBody } from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { isSameTurn, REQUEST } from './truth.ts';
import type { World } from './world.ts';

/** An agent that is given an order was going wrong, and runs nearly to `turn-timeout` unless it is ended. */
const RUNAWAY_MS = 230 * SECOND;
/** A few of a runner's looks. */
const HEEDED_WITHIN_MS = 2 * MINUTE;

interface Sitting {
  brief: Brief;
  job: number;
  /** It has run to its end. */
  isOver?: true;
  order: { kind: 'cancel' | 'steer' | 'withdrawn'; at: number } | null;
}

export class Orders {
  /** The last turn of each job. */
  private readonly sittings = new Map<number, Sitting>();
  private readonly steering = new Set<string>();

  constructor(private readonly world: World) {}

  cancel(issue: number): string {
    const { repo, config, timeline } = this.world;
    repo.comment(issue, cancelBody(config.blockedLabel, timeline.now()));
    repo.addLabel(issue, config.blockedLabel);
    this.give(issue, 'cancel');
    return `cancels #${issue}`;
  }

  /** The label is off again, so a later block is not that cancel. */
  withdrawCancel(job: number): void {
    const sitting = this.sittings.get(job);
    if (sitting?.order?.kind === 'cancel') sitting.order = { kind: 'withdrawn', at: sitting.order.at };
  }

  steer(issue: number, thread: number): string {
    const token = this.world.truth.request(thread);
    this.world.repo.comment(thread, steerBody(token));
    this.steering.add(token);
    this.give(issue, 'steer');
    return `steers #${thread} with ${token}`;
  }

  /** A turn that starts again with new steering has used no round. */
  forgiveSteered(brief: Brief): void {
    const { truth } = this.world;
    const last = this.sittings.get(truth.jobOf(brief));
    const earlier = last && (!last.isOver || isSameTurn(last.brief, brief)) ? last.brief : null;
    const wordsIn = (each: Brief): string[] => JSON.stringify(each.sections).match(REQUEST) ?? [];
    if (earlier && wordsIn(brief).some((word) => this.steering.has(word) && !wordsIn(earlier).includes(word)))
      truth.forgive(earlier);
  }

  /** The time that an agent works. Resolves to false when it was interrupted. */
  async work(
    brief: Brief,
    life: Life,
    ms: number,
    onStart: (interrupt: () => void) => void,
  ): Promise<boolean> {
    const { truth, weather, repo, config } = this.world;
    const startedAt = life.now();
    const sitting: Sitting = { brief, job: truth.jobOf(brief), order: null };
    const interrupted = new Promise<false>((resolve) => onStart(() => resolve(false)));
    const lasts = (span: number): Promise<boolean> =>
      Promise.race([interrupted, life.sleep(span).then(() => true)]);
    this.sittings.set(sitting.job, sitting);
    this.mayWatch(sitting, ms);
    if (!(await lasts(ms))) return false;
    if (sitting.order && !(await lasts(startedAt + RUNAWAY_MS - life.now()))) return false;
    sitting.isOver = true;

    const { order, job } = sitting;
    const couldHear = weather.failedCalls === 0 && !life.hasSleptSince(startedAt);
    const stands =
      order?.kind === 'steer' || (order?.kind === 'cancel' && repo.labels(job).includes(config.blockedLabel));
    if (order && stands && couldHear && life.now() - order.at > HEEDED_WITHIN_MS)
      this.world.violate('unheeded', `${brief.title} ran on after the operator's ${order.kind}`);
    return true;
  }

  /** Now and then the operator is watching, and does not like what the agent does. */
  private mayWatch({ job, brief }: Sitting, ms: number): void {
    const { world } = this;
    const { dice, timeline, truth, repo } = world;
    if (!truth.issues.has(job) || !dice.chance(0.1)) return;
    timeline.after(dice.between(0, ms), () => {
      if (world.isCalm || repo.state.record(job).item.state !== 'open') return;
      const thread = brief.pr !== undefined && repo.pull(brief.pr).state === 'open' ? brief.pr : job;
      world.did('operator', dice.chance(0.4) ? this.cancel(job) : this.steer(job, thread));
    });
  }

  private give(job: number, kind: 'cancel' | 'steer'): void {
    const sitting = this.sittings.get(job);
    if (sitting && !sitting.isOver) sitting.order = { kind, at: this.world.timeline.now() };
  }
}
