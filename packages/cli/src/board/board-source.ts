import { EventEmitter, once } from 'node:events';
import type { BoardSource, BoardView } from '@agent-loop/board';
import { readJobDetail, tail, terminalText, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { readWorkReport } from '../report/read-work-report.ts';
import type { Place } from '../repositories.ts';
import { requireConfig } from '../session.ts';
import { newestTranscript } from '../watch/past-turns.ts';
import { act } from './actions.ts';
import { WatchedRepository } from './watched-repository.ts';

const DAY_MS = 24 * 60 * 60_000;
const MAX_OUTPUT = 50_000;

/** Starts to watch the repositories, until the command is stopped. */
export function watchRepositories(context: Context, places: readonly Place[]): BoardSource {
  const changes = new EventEmitter().setMaxListeners(0);
  let version = 0;
  const watched = places.map(
    (place) => new WatchedRepository(context, place, () => changes.emit('change', ++version)),
  );
  for (const repository of watched) void repository.watch();
  const present = (): BoardView => ({ version, repos: watched.map(({ view }) => view) });

  /** A request can reach no repository but those on the board. */
  function named(repo: string): WatchedRepository {
    const found = watched.find(({ view }) => view.repo.toLowerCase() === repo.trim().toLowerCase());
    if (found) return found;
    throw new UsageError(`${JSON.stringify(repo.slice(0, 140))} is not on this board`);
  }

  return {
    async view(after, signal) {
      if (after === version) await Promise.allSettled([once(changes, 'change', { signal })]);
      return present();
    },
    async freshView() {
      await Promise.all(watched.map((repository) => repository.refresh([], true)));
      return present();
    },
    async job({ repo, number }) {
      const { session } = await named(repo).connect();
      return readJobDetail(session.forge, await requireConfig(context, session), number);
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
            const { session } = await repository.connect();
            return { repo: session.repo, report: await readWorkReport(context, session, days * DAY_MS) };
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
