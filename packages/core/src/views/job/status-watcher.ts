import type { Config } from '../../rules/config/config.ts';
import type { Clone } from '../status/greploop-items.ts';
import {
  type JobReading,
  type Lists,
  type Onlooker,
  readJobItem,
  readLists,
  type StatusPorts,
  statusFrom,
} from '../status/read-status.ts';
import type { Status, StatusItem } from '../status/status.ts';

/** The first read takes a screenful, so that it shows while the others are being read. */
const FIRST_JOBS = 5;
const JOBS_PER_READ = 20;
/** No list shows a check that finishes or a lease that ends, so each job is read again in its turn. */
const TRUSTED_FOR_MS: Partial<Record<StatusItem['state'], number>> = {
  waiting: 5000,
  working: 15_000,
  ready: 15_000,
};
const OTHERS_TRUSTED_FOR_MS = 300_000;
/** How many jobs a program's question has read again, the soonest due first. */
const JOBS_PER_QUESTION = 10;

interface KnownJob extends JobReading {
  stamp: string;
  dueAt: number;
}

interface Basis {
  onlooker: Onlooker;
  lists: Lists;
}

/** Keeps a status up to date with a fixed, small number of requests while nothing happens. */
export class StatusWatcher {
  private readonly known = new Map<number, KnownJob>();
  /** Issues and pull requests that have changed. They go before the jobs that only may have. */
  private named = new Set<number>();
  private readonly doubted = new Set<number>();
  private onlooker: Onlooker | null = null;
  private lists: Lists | null = null;
  private left = 0;

  constructor(
    private readonly ports: StatusPorts,
    private readonly readOnlooker: () => Promise<Onlooker>,
  ) {}

  /** These issues or pull requests are read next, whatever the lists say. `andOldest` adds the soonest due. */
  doubt(numbers: readonly number[], andOldest = false): void {
    for (const number of andOldest ? this.soonestDue().slice(0, JOBS_PER_QUESTION) : [])
      this.doubted.add(number);
    for (const number of numbers) this.named.add(number);
    if (numbers.length > 0) this.lists = null;
  }

  /** True while the last read left jobs that are unread or have changed. */
  isBehind(): boolean {
    return this.left > 0;
  }

  /** As of the last read, which noticed any move of the default branch. */
  async config(): Promise<Config> {
    return (this.onlooker ?? (await this.readOnlooker())).config();
  }

  async read(clone: Clone | null): Promise<Status> {
    const { forge, clock } = this.ports;
    const { onlooker, lists } = await this.readBasis();
    const wanted = this.wanted(lists);
    const due = wanted.slice(0, this.known.size === 0 ? FIRST_JOBS : JOBS_PER_READ);
    await Promise.all(
      due.map(async (ref) => {
        const reading = await readJobItem(forge, onlooker, ref);
        const trustedMs = (reading.item && TRUSTED_FOR_MS[reading.item.state]) ?? OTHERS_TRUSTED_FOR_MS;
        this.known.set(ref.number, { ...reading, stamp: ref.stamp, dueAt: clock.now() + trustedMs });
        this.named.delete(ref.number);
        this.doubted.delete(ref.number);
      }),
    );
    this.left = wanted.length - due.length;
    return statusFrom(this.ports, onlooker, { ...lists, readings: this.known, clone });
  }

  private async readBasis(): Promise<Basis> {
    if (!(this.lists && this.isBehind())) await this.noticeChanges();
    this.onlooker ??= await this.readOnlooker();
    const { onlooker } = this;
    if (this.lists) return { onlooker, lists: this.lists };
    const lists = await readLists(this.ports.forge, onlooker);
    const listed = new Set(lists.jobs.map(({ number }) => number));
    for (const number of this.known.keys()) if (!listed.has(number)) this.known.delete(number);
    const named = lists.jobs.filter(
      ({ number, pull }) => this.named.has(number) || this.named.has(pull ?? 0),
    );
    this.named = new Set(named.map(({ number }) => number));
    this.lists = lists;
    return { onlooker, lists };
  }

  private async noticeChanges(): Promise<void> {
    const { isUnknown, numbers, defaultBranchMoved } = await this.ports.forge.changes();
    this.doubt(numbers);
    if (!isUnknown && !defaultBranchMoved) return;
    for (const number of this.known.keys()) this.doubted.add(number);
    this.onlooker = null;
    this.lists = null;
  }

  /** With nothing else to read, the one job that is longest overdue. */
  private wanted({ jobs }: Lists): Lists['jobs'] {
    const hasChanged = ({ number, stamp }: Lists['jobs'][number]): boolean =>
      this.known.get(number)?.stamp !== stamp;
    const wanted = new Set([
      ...jobs.filter(({ number }) => this.named.has(number)),
      ...jobs.filter(hasChanged),
      ...jobs.filter(({ number }) => this.doubted.has(number)),
    ]);
    if (wanted.size > 0) return [...wanted];
    const [next] = this.soonestDue(this.ports.clock.now());
    return jobs.filter(({ number }) => number === next);
  }

  private soonestDue(by = Number.POSITIVE_INFINITY): number[] {
    return [...this.known]
      .filter(([, { dueAt }]) => dueAt <= by)
      .sort(([, left], [, right]) => left.dueAt - right.dueAt)
      .map(([number]) => number);
  }
}
