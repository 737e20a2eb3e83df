import type { Admit, Halt } from '../../engine/engine.ts';
import type { Work } from '../../engine/loop.ts';
import type { Entry } from './overview.ts';

/** How many ticks may pass before a subject is read again although no list shows a change. */
const TICKS_BETWEEN_LOOKS = { closely: 5, ready: 15, otherwise: 150 };
/** Such looks are spread out, so that their cost does not grow with the number of pull requests. */
const TICKS_BETWEEN_SWEEPS = 6;
const BACKLOG_PER_TICK = 10;
const QUICK_RETRIES = 4;

interface Lane {
  entry: Entry;
  /** `news`: it changed. `backlog`: it may have, along with all the others. */
  dirt: 'news' | 'backlog' | null;
  isInFlight: boolean;
  held: Work | null;
  until: number | null;
  isBusy: boolean;
  isPolled: boolean;
  sweepAt: number;
  failures: number;
}

export interface Pace {
  intervalMs: number;
  /** The process ends when it is idle, so it does not look out for changes that no list shows. */
  isOneShot: boolean;
}

/** Remembers when each subject is worth a snapshot. Forgetting all of it costs requests and nothing else. */
export class Lanes {
  private readonly lanes = new Map<number, Lane>();
  private nextSweepAt = 0;

  constructor(private readonly pace: Pace) {}

  entries(): Entry[] {
    return [...this.lanes.values()].map((lane) => lane.entry);
  }

  update(entries: readonly Entry[], isFirst: boolean): void {
    const listed = new Set(entries.map((entry) => entry.number));
    // One that has left the lists was merged, closed or unlabelled, and needs a last look.
    for (const lane of this.lanes.values()) {
      if (listed.has(lane.entry.number) || lane.entry.stamp === '') continue;
      Object.assign(lane, { entry: { ...lane.entry, stamp: '', isWaitingPull: false }, dirt: 'news' });
    }
    for (const entry of entries) {
      const lane = this.ensure(entry.number);
      if (lane.entry.stamp !== entry.stamp) lane.dirt = isFirst ? 'backlog' : 'news';
      lane.entry = entry;
    }
  }

  ensure(number: number): Lane {
    const entry = { number, pull: null, stamp: '', isWaitingPull: false, needsOperator: false };
    const blank = {
      isInFlight: false,
      held: null,
      until: null,
      isBusy: false,
      isPolled: false,
      sweepAt: 0,
      failures: 0,
    };
    const lane = this.lanes.get(number) ?? { entry, dirt: 'news', ...blank };
    this.lanes.set(number, lane);
    return lane;
  }

  markChanged(numbers: readonly number[]): void {
    const changed = new Set(numbers);
    for (const lane of this.lanes.values()) {
      if (changed.has(lane.entry.number) || changed.has(lane.entry.pull ?? 0)) lane.dirt = 'news';
    }
  }

  markAll(): void {
    for (const lane of this.lanes.values()) lane.dirt ??= 'backlog';
  }

  markAdvancing(number: number): void {
    Object.assign(this.ensure(number), {
      isInFlight: true,
      dirt: null,
      held: null,
      until: null,
      isBusy: false,
    });
  }

  note(number: number, halt: Halt | null, now: number): void {
    const lane = this.ensure(number);
    const wait = halt?.kind === 'wait' ? halt : null;
    lane.isInFlight = false;
    lane.failures = halt === null ? lane.failures + 1 : 0;
    lane.held = halt?.kind === 'held' ? halt.work : null;
    lane.until = wait?.until ?? null;
    lane.isBusy = wait?.isBusy ?? false;
    lane.isPolled = wait?.watch === 'closely';
    lane.sweepAt =
      now + this.pace.intervalMs * TICKS_BETWEEN_LOOKS[wait?.watch ?? (halt ? 'otherwise' : 'ready')];
    if (halt?.kind === 'turn' || (halt === null && lane.failures <= QUICK_RETRIES)) lane.dirt = 'news';
    if (halt?.kind === 'end' && lane.entry.stamp === '' && lane.dirt === null) this.lanes.delete(number);
  }

  /** Subjects whose first pull request is on its way. */
  starting(): number[] {
    const lanes = [...this.lanes.values()].filter(
      (lane) => lane.isInFlight || lane.held?.role === 'executor',
    );
    return lanes.filter((lane) => lane.entry.pull === null).map((lane) => lane.entry.number);
  }

  isBusy(): boolean {
    return [...this.lanes.values()].some((lane) => lane.isBusy);
  }

  async due(now: number, wouldAdmit: Admit, isWanted: (entry: Entry) => boolean): Promise<Entry[]> {
    const resting = [...this.lanes.values()]
      .filter((lane) => !lane.isInFlight && isWanted(lane.entry))
      .sort((left, right) => left.entry.number - right.entry.number);
    const admitted = new Map<string, boolean>();
    const due = new Set<Lane>();
    for (const lane of resting) {
      const kind = JSON.stringify(lane.held);
      if (lane.held && !admitted.has(kind)) admitted.set(kind, await wouldAdmit(lane.held));
      if (lane.dirt === 'news' || admitted.get(kind) || (lane.until !== null && lane.until <= now))
        due.add(lane);
    }
    // A wrong "ready" does the most harm, so those are read first.
    const backlog = resting
      .filter((lane) => lane.dirt === 'backlog')
      .sort((left, right) => Number(right.entry.needsOperator) - Number(left.entry.needsOperator));
    return [...new Set([...due, ...backlog.slice(0, BACKLOG_PER_TICK), ...this.sweep(resting, now)])].map(
      (lane) => lane.entry,
    );
  }

  private sweep(resting: Lane[], now: number): Lane[] {
    if (this.pace.isOneShot) return [];
    const overdue = resting
      .filter((lane) => lane.sweepAt <= now && lane.dirt === null)
      .sort((left, right) => left.sweepAt - right.sweepAt);
    const polled = overdue.filter((lane) => lane.isPolled).slice(0, 1);
    const others = overdue.filter((lane) => !lane.isPolled);
    if (now < this.nextSweepAt || others.length === 0) return polled;
    this.nextSweepAt = now + this.pace.intervalMs * TICKS_BETWEEN_SWEEPS;
    return [
      ...new Set([...polled, others.find((lane) => lane.entry.needsOperator) ?? [], others[0] ?? []].flat()),
    ];
  }
}
