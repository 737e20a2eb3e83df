import { EventEmitter, once } from 'node:events';
import type { BoardSource, BoardView } from '@agent-loop/board';
import { DAY_MS, readJobDetail, tail, terminalText, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { readWorkReport } from '../report/read-work-report.ts';
import { findRepositories, type Place, rememberedRepositories } from '../repositories.ts';
import { newestTranscript } from '../watch/past-turns.ts';
import { act } from './actions.ts';
import { TICK_MS, WatchedRepository } from './watched-repository.ts';

const MAX_OUTPUT = 50_000;

/** Starts to watch the repositories, until the command is stopped. With none given, a first run adds its own. */
export async function watchRepositories(context: Context, given: readonly string[]): Promise<BoardSource> {
  const changes = new EventEmitter().setMaxListeners(0);
  let version = 0;
  const watched: WatchedRepository[] = [];
  const onChange = (): boolean => changes.emit('change', ++version);
  const present = (): BoardView => ({ version, repos: watched.map(({ view }) => view) });

  function find(repo: string): WatchedRepository | undefined {
    return watched.find(({ view }) => view.repo.toLowerCase() === repo.trim().toLowerCase());
  }

  function add(places: readonly Place[]): void {
    for (const place of places.filter(({ repo }) => !find(repo))) {
      const repository = new WatchedRepository(context, place, onChange);
      watched.push(repository);
      void repository.watch();
      onChange();
    }
  }

  async function addNewcomers(): Promise<void> {
    // What cannot be read now was said at the start, or is tried again with the next tick.
    if (given.length === 0) add(await rememberedRepositories(context).catch(() => []));
  }

  async function watchForNewcomers(): Promise<void> {
    for (; !context.signal.aborted; await context.clock.sleep(TICK_MS)) await addNewcomers();
  }

  /** A request can reach no repository but those on the board. */
  function named(repo: string): WatchedRepository {
    const found = find(repo);
    if (found) return found;
    throw new UsageError(`${JSON.stringify(repo.slice(0, 140))} is not on this board`);
  }

  add(await findRepositories(context, given));
  void watchForNewcomers();
  return {
    async view(after, signal) {
      if (after === version) await Promise.allSettled([once(changes, 'change', { signal })]);
      return present();
    },
    async freshView() {
      await addNewcomers();
      await Promise.all(watched.map((repository) => repository.refresh([], true)));
      return present();
    },
    async job({ repo, number }) {
      const { session, watcher } = await named(repo).connect();
      return readJobDetail(session.forge, await watcher.config(), number);
    },
    async output({ repo, number }) {
      const text = await newestTranscript(context.home, named(repo).view.repo, number);
      return text && tail(terminalText(text), MAX_OUTPUT);
    },
    reports: (days) =>
      Promise.all(
        watched
          .filter(({ view }) => view.problem === null)
          .map(async (repository) => {
            const { session, watcher } = await repository.connect();
            const report = await readWorkReport(context, session, await watcher.config(), days * DAY_MS);
            return { repo: session.repo, report };
          }),
      ),
    async act(action) {
      const repository = named(action.repo);
      const { session } = await repository.connect();
      // After a refusal too, since the page was probably out of date.
      return act(context, session, action).finally(() => void repository.refresh([action.number]));
    },
  };
}
