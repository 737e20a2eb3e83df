import { once } from 'node:events';
import { type FSWatcher, mkdtempSync, realpathSync, rmSync, watch } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StandInClock } from './clock.ts';
import type { Files } from './git/write-commits.ts';
import { Api } from './http/api.ts';
import type { LoggedRequest } from './http/exchange.ts';
import type { Fault } from './http/faults.ts';
import { StandInRepo } from './stand-in-repo.ts';
import { noticePushes } from './state/branches.ts';
import { type Host, type RepoSettings, RepoState } from './state/repo-state.ts';
import { type UserOptions, Users } from './users.ts';

export interface StandInOptions {
  /** Where the clock starts, in epoch milliseconds. */
  now?: number;
  latencyMs?: number;
  /** Requests an hour for each user: 5,000 by default. */
  rateLimit?: number;
}

export interface RepoOptions extends Partial<RepoSettings> {
  /** The first commit. */
  files?: Files;
}

export interface StandIn {
  /** The value for `GITHUB_API_URL`. */
  url: string;
  clock: StandInClock;
  /** Every request so far, oldest first. A test may empty it. */
  requests: LoggedRequest[];
  createRepo(options?: RepoOptions): StandInRepo;
  /** Returns the user's token. */
  addUser(login: string, options?: UserOptions): string;
  tokenOf(login?: string): string;
  /** Returns a function that ends the fault early. */
  fault(fault: Fault): () => void;
  setQuota(login: string, remaining: number, resetsInMs?: number): void;
  setLatency(milliseconds: number): void;
  /** Stops the server and deletes its repositories. */
  close(): Promise<void>;
}

/** A GitHub-shaped server on a free loopback port, over real bare repositories. */
export async function startStandIn(options: StandInOptions = {}): Promise<StandIn> {
  const server = createServer({ keepAliveTimeout: 0 });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-stand-in-')));
  const states: RepoState[] = [];
  const repos: StandInRepo[] = [];
  const watchers: FSWatcher[] = [];
  let lastId = 1_000_000;
  const host: Host = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    // A push must get the time at which it arrived, not the time after the move.
    clock: new StandInClock(options.now ?? Date.now(), () => states.forEach(noticePushes)),
    users: new Users(),
    nextId: () => ++lastId,
  };
  const api = new Api(host, states, options.rateLimit ?? 5000);
  api.latencyMs = options.latencyMs ?? 0;
  server.on('request', (request, response) => api.serve(request, response));

  function createRepo({ files = { 'README.md': '# Widgets\n' }, ...chosen }: RepoOptions = {}): StandInRepo {
    const settings: RepoSettings = {
      name: chosen.name ?? 'operator/widgets',
      defaultBranch: chosen.defaultBranch ?? 'main',
      isPrivate: chosen.isPrivate ?? true,
      isOrganization: chosen.isOrganization ?? false,
      isArchived: chosen.isArchived ?? false,
      mergeMethods: chosen.mergeMethods ?? ['merge', 'squash', 'rebase'],
      deleteBranchOnMerge: chosen.deleteBranchOnMerge ?? false,
    };
    const state = new RepoState(host, settings, join(folder, `${settings.name}.git`));
    const repo = new StandInRepo(state);
    states.push(state);
    repos.push(repo);
    watchers.push(watch(state.git.pushLog, { persistent: false }, () => noticePushes(state)));
    repo.push(settings.defaultBranch, files, { message: 'Start the project' });
    return repo;
  }

  async function close(): Promise<void> {
    for (const watcher of watchers) watcher.close();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await Promise.all([closed, ...repos.map((repo) => repo.stopCi())]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  return {
    url: host.url,
    clock: host.clock,
    requests: api.requests,
    createRepo,
    addUser: (login, user) => host.users.add(login, user).token,
    tokenOf: (login) => host.users.named(login).token,
    fault: (fault) => api.faults.add(fault),
    setQuota: (login, remaining, resetsInMs) =>
      api.quotas.set(host.users.named(login), remaining, resetsInMs),
    setLatency: (milliseconds) => {
      api.latencyMs = milliseconds;
    },
    close,
  };
}
