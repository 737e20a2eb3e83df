import type { RepoView } from '@agent-loop/board';
import { StatusWatcher } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { openRepository, type Place } from '../repositories.ts';
import type { Session } from '../session.ts';
import { readClone, readOnlooker } from '../status/onlooker.ts';

const TICK_MS = 2000;

interface Connection {
  session: Session;
  watcher: StatusWatcher;
}

/** One repository's status, kept up to date. A failure is shown, and the next tick tries again. */
export class WatchedRepository {
  view: RepoView;
  private connection: Connection | null = null;
  private reading: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly place: Place,
    private readonly onChange: () => void,
  ) {
    this.view = { repo: place.repo, status: null, problem: null };
  }

  async watch(): Promise<void> {
    const { signal, clock } = this.context;
    for (; !signal.aborted; await clock.sleep(TICK_MS)) await this.refresh();
  }

  /** Resolves when every job has been read. `numbers` are read again, whatever the forge's lists say. */
  refresh(numbers: readonly number[] = [], isAsked = false): Promise<void> {
    this.reading = this.reading.then(async () => {
      try {
        const { session, watcher } = await this.connect();
        watcher.doubt(numbers, isAsked);
        const clone = await readClone(this.context, session);
        do this.show({ status: await watcher.read(clone), problem: null });
        while (watcher.isBehind() && !this.context.signal.aborted);
      } catch (error) {
        this.show({ status: this.view.status, problem: (error as Error).message });
      }
    });
    return this.reading;
  }

  async connect(): Promise<Connection> {
    if (this.connection) return this.connection;
    const { context } = this;
    const session = await openRepository(context, this.place);
    const watcher = new StatusWatcher({ ...context, forge: session.forge }, () =>
      readOnlooker(context, session),
    );
    this.connection ??= { session, watcher };
    return this.connection;
  }

  private show(reading: Omit<RepoView, 'repo'>): void {
    const workOf = ({ status, problem }: typeof reading): string =>
      JSON.stringify([{ ...status, takenAt: null, quota: null }, problem]);
    const hasChanged = workOf(reading) !== workOf(this.view);
    this.view = { repo: this.place.repo, ...reading };
    if (hasChanged) this.onChange();
  }
}
