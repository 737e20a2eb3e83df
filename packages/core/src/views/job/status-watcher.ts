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

/** So that the first jobs show while the others are being read. */
const JOBS_PER_READ = 20;
/** No list shows a check that finishes or a lease that ends, so each job is read again in its turn. */
const TRUSTED_FOR_MS: Partial<Record<StatusItem['state'], number>> = {
  waiting: 5000,
  working: 15_000,
  ready: 15_000,
};
const OTHERS_TRUSTED_FOR_MS = 300_000;
/** How many of the longest unread jobs a program's question has read again. */
const JOBS_PER_QUESTION = 10;

interface Known extends JobReading {
  stamp: string;
  readAt: number;
}

/** Keeps a status up to date with a fixed, small number of requests while nothing happens. */
export class StatusWatcher {
  private readonly known = new Map<number, Known>();
  private doubted = new Set<number>();
  private basis: { onlooker: Onlooker; lists: Lists } | null = null;
  private left = 0;

  constructor(
    private readonly ports: StatusPorts,
    private readonly readOnlooker: () => Promise<Onlooker>,
  ) {}

  /** These issues or pull requests are read next, whatever the lists say. `andOldest` adds the longest unread. */
  doubt(numbers: readonly number[], andOldest = false): void {
    const oldest = [...this.known].sort(([, left], [, right]) => left.readAt - right.readAt);
    for (const [number] of andOldest ? oldest.slice(0, JOBS_PER_QUESTION) : []) this.doubted.add(number);
    for (const number of numbers) this.doubted.add(number);
    if (numbers.length > 0) this.basis = null;
  }

  /** True while the last read left jobs that are unread or have changed. */
  isBehind(): boolean {
    return this.left > 0;
  }

  async read(clone: Clone | null): Promise<Status> {
    const { forge, clock } = this.ports;
    const { onlooker, lists } = await this.readBasis();
    const changed = lists.jobs.filter(
      ({ number, stamp }) => this.doubted.has(number) || this.known.get(number)?.stamp !== stamp,
    );
    const due = changed.length > 0 ? changed.slice(0, JOBS_PER_READ) : this.mostOverdue(lists, clock.now());
    await Promise.all(
      due.map(async (ref) => {
        this.known.set(ref.number, {
          ...(await readJobItem(forge, onlooker, ref)),
          stamp: ref.stamp,
          readAt: clock.now(),
        });
        this.doubted.delete(ref.number);
      }),
    );
    this.left = Math.max(changed.length - JOBS_PER_READ, 0);
    return statusFrom(this.ports, onlooker, { ...lists, readings: this.known, clone });
  }

  private async readBasis(): Promise<{ onlooker: Onlooker; lists: Lists }> {
    if (this.basis && this.isBehind()) return this.basis;
    const { isUnknown, numbers, defaultBranchMoved } = await this.ports.forge.changes();
    if (isUnknown || defaultBranchMoved) for (const number of this.known.keys()) this.doubted.add(number);
    this.doubt(numbers);
    if (this.basis && !isUnknown && !defaultBranchMoved) return this.basis;
    // If this fails, the next read must not take the old lists for present.
    this.basis = null;
    const onlooker = await this.readOnlooker();
    const lists = await readLists(this.ports.forge, onlooker);
    const listed = new Set(lists.jobs.map(({ number }) => number));
    for (const number of this.known.keys()) if (!listed.has(number)) this.known.delete(number);
    const doubted = lists.jobs.filter(
      ({ number, pull }) => this.doubted.has(number) || this.doubted.has(pull ?? 0),
    );
    this.doubted = new Set(doubted.map(({ number }) => number));
    this.basis = { onlooker, lists };
    return this.basis;
  }

  private mostOverdue({ jobs }: Lists, now: number): Lists['jobs'] {
    const dueAt = ({ number }: { number: number }): number => {
      const { readAt = 0, item } = this.known.get(number) ?? {};
      return readAt + ((item && TRUSTED_FOR_MS[item.state]) ?? OTHERS_TRUSTED_FOR_MS);
    };
    return jobs
      .filter((job) => dueAt(job) <= now)
      .sort((left, right) => dueAt(left) - dueAt(right))
      .slice(0, 1);
  }
}
