import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Clock, OutsideCallError, type Quota, type Reporter } from '@agent-loop/core/internal';
import { createForgeClock, isLoopback, NO_ANSWER } from '@agent-loop/rest';
import pLimit from 'p-limit';
import { createReplyCache, digestOf, pruneCache } from './cache.ts';
import { conditional } from './conditional-fetch.ts';
import { createLimits } from './limits.ts';
import { API_VERSION, createOctokit, type Octokit } from './octokit.ts';
import { createPace } from './pace.ts';
import { decoded, HttpError, type Reply } from './reply.ts';
import { fetchInRepository } from './repository-fetch.ts';

const DEADLINE_MS = 30_000;
const PRUNE_EVERY_MS = 3_600_000;
/** GitHub allows 100 requests in flight and 900 reads a minute, and several roles may share them. */
const MAX_IN_FLIGHT = 24;
const MAX_READS_A_MINUTE = 800;
const MAX_LIMIT_WAITS = 2;
/** Now and then GitHub answers 401 to a good token. It has not acted then, so any request may go again. */
const PAUSES_AFTER_401_MS = [200, 800];

/** Among an endpoint's parameters: the reply's `data` stays bytes. */
export const RAW = { request: { isRaw: true } };
/** Among a write's parameters: it does no harm when it arrives twice. Any other write is sent once. */
export const REPEATABLE = { request: { isRepeatable: true } };

export interface TransportOptions {
  token: string;
  apiUrl: string;
  /** Holds nothing else, and is shared by all processes of the machine. */
  cacheFolder: string;
  clock: Clock;
  reporter: Reporter;
  /** For one request, body included. 30 seconds by default. */
  deadlineMs?: number;
}

export interface Transport {
  /** Its requests throw `HttpError` unless the answer is a success. A read joins its twin that is under way. */
  octokit: Octokit;
  /** Makes later reads start afresh, so that they show nothing older than this moment. */
  stopSharing(): void;
  now(): number;
  quota(): Quota | null;
}

/** Octokit, with what the processes of one machine share: the cache beneath it, and the pauses above it. */
export function createTransport(options: TransportOptions): Transport {
  const { token, apiUrl, cacheFolder, clock, reporter } = options;
  makePrivateFolder(cacheFolder, reporter);
  const owner = digestOf(`${apiUrl} ${API_VERSION} ${token}`);
  const cache = createReplyCache(cacheFolder, owner);
  const octokit = createOctokit(
    options,
    conditional(fetchInRepository(options.deadlineMs ?? DEADLINE_MS), cache),
  );
  const forgeClock = createForgeClock(clock);
  const pauseFile = join(cacheFolder, `${owner}.pause`);
  const limits = createLimits({ pauseFile, clock, forgeClock, reporter });
  const inFlight = pLimit(MAX_IN_FLIGHT);
  const paceRead = isLoopback(apiUrl) ? null : createPace(MAX_READS_A_MINUTE, 60_000, clock);
  const underWay = new Map<string, Promise<Reply>>();
  let nextPruneAt = 0;

  /** Sends again only what was turned away unheard. */
  async function send(method: string, url: URL, exchange: () => Promise<Reply>): Promise<Reply> {
    const pausesAfter401 = [...PAUSES_AFTER_401_MS];
    for (let refusals = 0; ; ) {
      await limits.admit(refusals <= MAX_LIMIT_WAITS);
      if (method === 'GET') await paceRead?.();
      const sentAt = clock.now();
      const reply = await exchange().catch(replyOfFailure);
      forgeClock.observe(reply.headers.date, sentAt);
      const wasLimited = await limits.observe(reply);
      if (wasLimited && refusals++ <= MAX_LIMIT_WAITS) continue;
      if (reply.status >= 200 && reply.status < 300) return reply;
      const pauseMs = reply.status === 401 ? pausesAfter401.shift() : undefined;
      if (pauseMs === undefined) {
        const request = `${method} ${reply.status === NO_ANSWER ? url.host : ''}${url.pathname}`;
        throw new HttpError(request, wasLimited ? { ...reply, status: 429 } : reply);
      }
      await clock.sleep(pauseMs);
    }
  }

  function share(key: string, read: () => Promise<Reply>): Promise<Reply> {
    const reading: Promise<Reply> =
      underWay.get(key) ??
      read().finally(() => {
        if (underWay.get(key) === reading) underWay.delete(key);
      });
    underWay.set(key, reading);
    return reading;
  }

  octokit.hook.wrap('request', async (request, endpoint) => {
    if (clock.now() >= nextPruneAt) {
      nextPruneAt = clock.now() + PRUNE_EVERY_MS;
      pruneCache(cacheFolder).catch(() => undefined);
    }
    // Octokit reads a bare `:name` in a next page's address as a variable.
    endpoint.url = endpoint.url.replace(/\?.*/, (query) => query.replaceAll(':', '%3A'));
    const url = ownUrl(octokit.request.endpoint.parse(endpoint).url, apiUrl);
    const { method, request: settings } = endpoint;
    if (method !== 'GET' && !settings.isRepeatable) settings.retries = 0;
    const start = (): Promise<Reply> =>
      inFlight(send, method, url, async () => (await request(endpoint)) as Reply);
    const reply = await (method === 'GET'
      ? share(`${endpoint.mediaType?.format} ${url.href}`, start)
      : start().finally(() => underWay.clear()));
    return (settings.isRaw ? reply : decoded(reply)) as Awaited<ReturnType<typeof request>>;
  });

  return { octokit, stopSharing: () => underWay.clear(), now: forgeClock.now, quota: limits.quota };
}

/** The token goes with every request, so a link to another origin is never followed. */
function ownUrl(address: string, apiUrl: string): URL {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.origin === new URL(apiUrl).origin) return url;
  throw new OutsideCallError("GitHub's list goes on at another server: check GITHUB_API_URL", 'transient');
}

function replyOfFailure({ message, response }: Error & { response?: Reply }): Reply {
  return {
    status: NO_ANSWER,
    url: '',
    headers: {},
    ...response,
    data: message.replace(/ - https?:\S+$/, ''),
  };
}

function makePrivateFolder(folder: string, reporter: Reporter): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    const message = `cannot create ${folder}, so reads spend more of GitHub's quota: check AGENT_LOOP_HOME`;
    reporter.report({ level: 'warning', event: 'no-cache', message });
  }
}
