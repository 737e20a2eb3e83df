import type { RepoView } from '@agent-loop/board';
import { StatusWatcher } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { openRepository, type Place } from '../repositories.ts';
import type { Session } from '../session.ts';
import { readClone, readOnlooker, statusPorts } from '../status/onlooker.ts';

export const TICK_MS = 2000;

interface Connection {
  session: Session;
  watcher: StatusWatcher;
}

/** One repository's status, kept up to date. A failure is shown, and the next tick tries again. */
export class WatchedRepository {
  view: RepoView;
  private connection: Connection | null = null;
  private reading: Promise<unknown> = Promise.resolve();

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
  async refresh(numbers: readonly number[] = [], isAsked = false): Promise<void> {
    let isBehind = await this.readInTurn(numbers, isAsked);
    while (isBehind && !this.context.signal.aborted) isBehind = await this.readInTurn([], false);
  }

  async connect(): Promise<Connection> {
    if (this.connection) return this.connection;
    const { context } = this;
    const session = await openRepository(context, this.place);
    const watcher = new StatusWatcher(statusPorts(context, session), () => readOnlooker(context, session));
    this.connection ??= { session, watcher };
    return this.connection;
  }

  /** One batch of jobs at a time, so that what an action did shows while hundreds are being read again. */
  private readInTurn(numbers: readonly number[], isAsked: boolean): Promise<boolean> {
    const isBehind = this.reading.then(async () => {
      try {
        const { session, watcher } = await this.connect();
        watcher.doubt(numbers, isAsked);
        this.show({ status: await watcher.read(await readClone(this.context, session)), problem: null });
        return watcher.isBehind();
      } catch (error) {
        this.show({ status: this.view.status, problem: (error as Error).message });
        return false;
      }
    });
    this.reading = isBehind;
    return isBehind;
  }

  private show(reading: Omit<RepoView, 'repo'>): void {
    const workOf = ({ status, problem }: typeof reading): string =>
      JSON.stringify([{ ...status, takenAt: null, quota: null }, problem]);
    const hasChanged = workOf(reading) !== workOf(this.view);
    this.view = { repo: this.place.repo, ...reading };
    if (hasChanged) this.onChange();
  }
}
