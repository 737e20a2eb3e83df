import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Clock, Quota, Reporter } from '@agent-loop/core/internal';
import { Octokit } from '@octokit/rest';
import pLimit from 'p-limit';
import { isLoopback } from '../remote.ts';
import { createReplyCache, digestOf, pruneCache } from './cache.ts';
import { conditional } from './conditional-fetch.ts';
import { createForgeClock } from './forge-clock.ts';
import { fetchWithin } from './http-fetch.ts';
import { createLimits } from './limits.ts';
import { createPace } from './pace.ts';
import { HttpError, NO_ANSWER, type Reply } from './reply.ts';

const API_VERSION = '2022-11-28';
const DEADLINE_MS = 30_000;
const PRUNE_EVERY_MS = 3_600_000;
/** GitHub allows 100 requests in flight and 900 reads a minute, and several roles may share them. */
const MAX_IN_FLIGHT = 24;
const MAX_READS_A_MINUTE = 800;
const MAX_LIMIT_WAITS = 2;

export type Method = 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';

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
  /** Sends again only what a rate limit turned away. Throws `HttpError` unless the answer is a success. */
  send(method: Method, url: string, data?: object): Promise<Reply>;
  now(): number;
  quota(): Quota | null;
}

export function createTransport(options: TransportOptions): Transport {
  const { token, apiUrl, cacheFolder, clock, reporter } = options;
  makePrivateFolder(cacheFolder, reporter);
  const owner = digestOf(`${apiUrl} ${API_VERSION} ${token}`);
  const fetch = conditional(
    fetchWithin(options.deadlineMs ?? DEADLINE_MS),
    createReplyCache(cacheFolder, owner),
  );
  const silent = (): void => undefined;
  const octokit = new Octokit({
    auth: token,
    userAgent: 'agent-loop',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch, parseSuccessResponseBody: false, log: { warn: silent } },
  });

  const forgeClock = createForgeClock(clock);
  const limits = createLimits({
    pauseFile: join(cacheFolder, `${owner}.pause`),
    clock,
    forgeClock,
    reporter,
  });
  const inFlight = pLimit(MAX_IN_FLIGHT);
  const paceRead = createPace(MAX_READS_A_MINUTE, 60_000, clock);
  const paceWrite = createPace(1, 1000, clock);
  const isPaced = !isLoopback(apiUrl);
  let nextPruneAt = 0;

  async function exchange(method: Method, url: string, data?: object): Promise<Reply> {
    if (isPaced) await (method === 'GET' ? paceRead() : paceWrite());
    const sentAt = clock.now();
    const headers = { accept: 'application/vnd.github+json', 'x-github-api-version': API_VERSION };
    const reply = await octokit.request({ method, url, headers, data }).then(replyOfSuccess, replyOfFailure);
    forgeClock.observe(reply.headers.date, sentAt);
    return reply;
  }

  async function send(method: Method, url: string, data?: object): Promise<Reply> {
    for (let refusals = 0; ; refusals++) {
      await limits.admit(refusals <= MAX_LIMIT_WAITS);
      const reply = await exchange(method, url, data);
      const wasLimited = await limits.observe(reply);
      if (wasLimited && refusals <= MAX_LIMIT_WAITS) continue;
      if (reply.status >= 200 && reply.status < 300) return reply;
      const { host, pathname } = new URL(url);
      const request = `${method} ${reply.status === NO_ANSWER ? host : ''}${pathname}`;
      throw new HttpError(request, wasLimited ? { ...reply, status: 429 } : reply);
    }
  }

  return {
    now: forgeClock.now,
    quota: limits.quota,
    send(method, url, data) {
      if (clock.now() >= nextPruneAt) {
        nextPruneAt = clock.now() + PRUNE_EVERY_MS;
        pruneCache(cacheFolder).catch(() => undefined);
      }
      return inFlight(send, method, url, data);
    },
  };
}

interface OctokitResponse {
  status: number;
  headers: object;
  data: unknown;
}

function replyOfSuccess({ status, headers, data }: OctokitResponse): Reply {
  return {
    status,
    headers: headers as Reply['headers'],
    // Most replies of an idle tick are never decoded.
    get text(): string {
      return String(data);
    },
  };
}

function replyOfFailure({ message, response }: Error & { response?: OctokitResponse }): Reply {
  const text = message.replace(/ - https?:\S+$/, '');
  return response ? { ...replyOfSuccess(response), text } : { status: NO_ANSWER, headers: {}, text };
}

function makePrivateFolder(folder: string, reporter: Reporter): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    const message = `cannot create ${folder}, so reads spend more of GitHub's quota: check AGENT_LOOP_HOME`;
    reporter.report({ level: 'warning', event: 'no-cache', message });
  }
}
