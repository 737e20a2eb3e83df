import type { Admit, Halt, Work } from '../../engine/loop.ts';
import type { ListedJob } from './overview.ts';

/** How many ticks may pass before a job is read again although no list shows a change. */
const TICKS_BETWEEN_LOOKS = { closely: 5, ready: 15, otherwise: 150 };
/** Such looks are spread out, so that their cost does not grow with the number of pull requests. */
const TICKS_BETWEEN_SWEEPS = 6;
const BACKLOG_PER_TICK = 10;
const QUICK_RETRIES = 4;

interface Watched {
  entry: ListedJob;
  /** `news`: it changed. `backlog`: it may have, along with all the others. */
  dirt: 'news' | 'backlog' | null;
  isInFlight: boolean;
  held: Work | null;
  until: number | null;
  about: number[];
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

/** Remembers when each job is worth a snapshot. Forgetting all of it costs requests and nothing else. */
export class Schedule {
  private readonly watched = new Map<number, Watched>();
  private nextSweepAt = 0;

  constructor(private readonly pace: Pace) {}

  entries(): ListedJob[] {
    return [...this.watched.values()].map((job) => job.entry);
  }

  update(entries: readonly ListedJob[], isFirst: boolean): void {
    const listed = new Set(entries.map((entry) => entry.number));
    // One that has left the lists was merged, closed or unlabelled, and needs a last look.
    for (const job of this.watched.values()) {
      if (listed.has(job.entry.number) || job.entry.stamp === '') continue;
      Object.assign(job, { entry: { ...job.entry, stamp: '', isWaitingPull: false }, dirt: 'news' });
    }
    for (const entry of entries) {
      const job = this.ensure(entry.number);
      if (job.entry.stamp !== entry.stamp) job.dirt = isFirst ? 'backlog' : 'news';
      job.entry = entry;
    }
  }

  ensure(number: number): Watched {
    const entry = { number, pull: null, stamp: '', isWaitingPull: false, needsOperator: false };
    const blank = {
      isInFlight: false,
      held: null,
      until: null,
      isBusy: false,
      isPolled: false,
      about: [],
      sweepAt: 0,
      failures: 0,
    };
    const job = this.watched.get(number) ?? { entry, dirt: 'news', ...blank };
    this.watched.set(number, job);
    return job;
  }

  markChanged(numbers: readonly number[]): void {
    const changed = new Set(numbers);
    for (const job of this.watched.values()) {
      if ([job.entry.number, job.entry.pull ?? 0, ...job.about].some((number) => changed.has(number)))
        job.dirt = 'news';
    }
  }

  /** For a job whose agent is running. It is read again when the turn ends, whatever this says. */
  takeNews(number: number): boolean {
    const job = this.watched.get(number);
    if (job?.dirt !== 'news') return false;
    job.dirt = null;
    return true;
  }

  markAll(): void {
    for (const job of this.watched.values()) job.dirt ??= 'backlog';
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
    const job = this.ensure(number);
    const wait = halt?.kind === 'wait' ? halt : null;
    job.isInFlight = false;
    job.failures = halt === null ? job.failures + 1 : 0;
    job.held = halt?.kind === 'held' ? halt.work : null;
    job.until = wait?.until ?? null;
    job.about = wait?.about ?? [];
    job.isBusy = wait?.isBusy ?? false;
    job.isPolled = wait?.watch === 'closely';
    job.sweepAt =
      now + this.pace.intervalMs * TICKS_BETWEEN_LOOKS[wait?.watch ?? (halt ? 'otherwise' : 'ready')];
    if (halt?.kind === 'turn' || (halt === null && job.failures <= QUICK_RETRIES)) job.dirt = 'news';
    if (halt?.kind === 'end' && job.entry.stamp === '' && job.dirt === null) this.watched.delete(number);
  }

  /** Jobs whose first pull request is on its way. */
  starting(): number[] {
    const jobs = [...this.watched.values()].filter((job) => job.isInFlight || job.held?.role === 'executor');
    return jobs.filter((job) => job.entry.pull === null).map((job) => job.entry.number);
  }

  isBusy(): boolean {
    return [...this.watched.values()].some((job) => job.isBusy);
  }

  async due(
    now: number,
    wouldAdmit: Admit,
    isWanted: (entry: ListedJob) => boolean,
    isAboutToClaim: boolean,
  ): Promise<ListedJob[]> {
    const resting = [...this.watched.values()]
      .filter((job) => !job.isInFlight && isWanted(job.entry))
      .sort((left, right) => left.entry.number - right.entry.number);
    const admitted = new Map<string, boolean>();
    const due = new Set<Watched>();
    for (const job of resting) {
      const kind = JSON.stringify(job.held);
      if (job.held && !admitted.has(kind)) admitted.set(kind, await wouldAdmit(job.held));
      if (job.dirt === 'news' || admitted.get(kind) || (job.until !== null && job.until <= now)) due.add(job);
    }
    const unread = resting.filter((job) => job.dirt === 'backlog');
    // When many wait for the operator, a new issue does not wait for all of those to be read.
    const isPutOff = isAboutToClaim && unread.length > BACKLOG_PER_TICK;
    // Otherwise those are read first, because a wrong "ready" does the most harm.
    const backlog = unread
      .filter((job) => !(isPutOff && job.entry.needsOperator))
      .sort((left, right) => Number(right.entry.needsOperator) - Number(left.entry.needsOperator));
    return [...new Set([...due, ...backlog.slice(0, BACKLOG_PER_TICK), ...this.sweep(resting, now)])].map(
      (job) => job.entry,
    );
  }

  private sweep(resting: Watched[], now: number): Watched[] {
    if (this.pace.isOneShot) return [];
    const overdue = resting
      .filter((job) => job.sweepAt <= now && job.dirt === null)
      .sort((left, right) => left.sweepAt - right.sweepAt);
    const polled = overdue.filter((job) => job.isPolled).slice(0, 1);
    const others = overdue.filter((job) => !job.isPolled);
    if (now < this.nextSweepAt || others.length === 0) return polled;
    this.nextSweepAt = now + this.pace.intervalMs * TICKS_BETWEEN_SWEEPS;
    return [
      ...new Set([...polled, others.find((job) => job.entry.needsOperator) ?? [], others[0] ?? []].flat()),
    ];
  }
}
