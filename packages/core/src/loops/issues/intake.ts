import { createEngine, type Engine } from '../../engine/engine.ts';
import type { Halt } from '../../engine/loop.ts';
import { EXIT } from '../../model/errors.ts';
import type { Report } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { QueueScope } from '../../rules/picking/queue.ts';
import { type JobQueue, readJobQueue } from '../../work/approved-issues.ts';
import type { RunContext } from '../../work/job.ts';
import { createBaselineLoop, RETRY_AFTER_MS } from './baseline.ts';

/** An issue that keeps failing to start gives way to the next for a while. */
const MAX_FAILED_STARTS = 2;
const FAILED_START_PAUSE_MS = 60_000;
const QUICK_START_MS = 60_000;

/** Decides which new issues to start: the queue, `max-open-prs`, and a default branch that passes its gates. */
export class Intake {
  readonly baseline: Engine;
  private baselineState: 'unknown' | 'running' | 'passed' | 'failed' = 'unknown';
  private beganAt = 0;
  private baselineEndedAt = 0;
  private readonly failedStarts = new Map<number, number>();
  private queue: JobQueue | null = null;
  private milestone: string | undefined;
  /** Offered since the queue was last read. */
  private readonly offered = new Set<number>();
  /** Those that did not start when offered, and when to offer them again. */
  private readonly passedOver = new Map<number, number>();
  private readonly said = new Map<string, string>();

  constructor(
    private readonly run: RunContext,
    private readonly ports: ForgePorts,
    private readonly scope: QueueScope,
  ) {
    this.milestone = scope.milestone;
    const engine = createEngine(createBaselineLoop(run), ports);
    this.baseline = {
      ...engine,
      advance: (admit) => {
        this.baselineState = 'running';
        this.beganAt = ports.clock.now();
        return engine.advance(admit);
      },
    };
  }

  forgetQueue(changed: readonly number[] | 'all'): void {
    this.queue = null;
    for (const number of changed === 'all' ? [...this.passedOver.keys()] : changed)
      this.passedOver.delete(number);
  }

  forgetBaseline(): void {
    if (this.baselineState !== 'running') this.baselineState = 'unknown';
  }

  /** The outsiders' issues on which the last reading found an approval to record. Each is given once. */
  takeTyped(): number[] {
    return this.queue?.typed.splice(0) ?? [];
  }

  /** Whether a claim is moments away: its baseline check or its first writes have only just begun. */
  isAboutToClaim(isListed: (number: number) => boolean): boolean {
    const isUnderWay = this.baselineState === 'running' || ![...this.offered].every(isListed);
    return isUnderWay && this.ports.clock.now() < this.beganAt + QUICK_START_MS;
  }

  noteBaseline(halt: Halt | null): void {
    this.baselineEndedAt = this.ports.clock.now();
    if (halt?.kind !== 'end') this.baselineState = 'unknown';
    else this.baselineState = halt.exitCode === EXIT.done ? 'passed' : 'failed';
    if (halt?.kind === 'end') this.sayOnce('warning', 'baseline-failed', halt.text);
  }

  /** Learns what became of an issue that was offered. */
  note(number: number, halt: Halt | null): void {
    if (!this.offered.delete(number)) return;
    this.queue = null;
    const failures = halt === null ? (this.failedStarts.get(number) ?? 0) + 1 : 0;
    this.failedStarts.set(number, failures);
    if (failures > MAX_FAILED_STARTS)
      this.passedOver.set(number, this.ports.clock.now() + FAILED_START_PAUSE_MS);
    if (halt?.kind === 'wait' || halt?.kind === 'end')
      this.passedOver.set(number, (halt.kind === 'wait' && halt.until) || Number.POSITIVE_INFINITY);
  }

  /** The issues to start now, or the baseline check that has to come first. `open` counts toward `max-open-prs`. */
  pick(queue: JobQueue, open: ReadonlySet<number>): number[] | 'baseline' {
    const { maxOpenPrs } = this.run.config();
    const startable = queue.startable.map((issue) => issue.number).filter((number) => !open.has(number));
    const isFull = startable.length > 0 && open.size >= maxOpenPrs;
    this.sayOnce(
      'info',
      'max-open-prs',
      isFull ? `max-open-prs (${maxOpenPrs}) is reached, so #${startable[0]} waits for a merge` : '',
    );
    if (isFull || startable.length === 0) return [];
    if (this.baselineState === 'failed' && this.ports.clock.now() >= this.baselineEndedAt + RETRY_AFTER_MS)
      this.forgetBaseline();
    if (this.scope.only === undefined && this.baselineState !== 'passed')
      return this.baselineState === 'unknown' ? 'baseline' : [];
    // One a tick: the next is picked from lists that show this one's claim.
    const picked = startable.slice(0, 1);
    for (const number of picked) this.offered.add(number);
    this.beganAt = this.ports.clock.now();
    return picked;
  }

  async readQueue(): Promise<JobQueue> {
    const now = this.ports.clock.now();
    const lapsed = [...this.passedOver].flatMap(([number, until]) => (until <= now ? number : []));
    if (lapsed.length > 0 || this.queue?.isPartial) this.forgetQueue(lapsed);
    while (this.queue === null) {
      const config = this.run.config();
      const skip = [...(this.scope.skip ?? []), ...this.passedOver.keys()];
      const queue = await readJobQueue(this.ports.forge, config, {
        ...this.scope,
        milestone: this.milestone,
        skip,
        limit: config.maxOpenPrs + 1,
      });
      if (queue.milestone?.kind === 'move-on' && queue.milestone.title !== this.milestone) {
        this.milestone = queue.milestone.title;
        this.sayOnce('info', 'move-on', `that milestone is done; moving on to ${this.milestone}`);
      } else this.queue = queue;
    }
    this.sayOnce('warning', 'queue-notes', this.queue.notes.join('\n'));
    const named = this.queue.held.filter(
      ({ issue, reason }) => this.scope.only?.includes(issue.number) && !STARTED.includes(reason.code),
    );
    this.sayOnce(
      'info',
      'held',
      named.map(({ issue, reason }) => `#${issue.number} ${reason.message}`).join('\n'),
    );
    return this.queue;
  }

  private sayOnce(level: Report['level'], event: string, message: string): void {
    if (message !== '' && this.said.get(event) !== message)
      this.ports.reporter.report({ level, event, message });
    this.said.set(event, message);
  }
}

const STARTED = ['skipped', 'in-progress', 'open-pull'];
