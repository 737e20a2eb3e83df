import { type Clock, OutsideCallError } from '@agent-loop/core/internal';
import { checkRepoName, createForgeClock, parseJson, unless, withRetries } from '@agent-loop/rest';
import pLimit from 'p-limit';
import type * as z from 'zod';
import { exchange, isSuccess, type Method, type Reply } from './exchange.ts';
import { failureOf } from './failures.ts';
import { once } from './once.ts';
import { checkServer } from './server.ts';

/** Most servers are small, and many reads start git there. */
const MAX_IN_FLIGHT = 6;

export interface GiteaOptions {
  /** `owner/repo`. */
  repo: string;
  token: string;
  /** Ends in `/api/v1`. */
  apiUrl: string;
  clock: Clock;
  /** Gitea has no apps. An account with one of these names counts as `NAME[bot]` once it is a collaborator. */
  botNames?: readonly string[];
  /** For one request, body included. 30 seconds by default. */
  deadlineMs?: number;
}

export type Query = Record<string, string | number>;

/** Paths are relative to the repository (`pulls/7`), or to the API when they start with a slash. */
export interface Api extends Pick<GiteaOptions, 'repo' | 'apiUrl' | 'clock'> {
  now(): number;
  /** Joins an identical read that is under way. */
  read(path: string, query?: Query): Promise<Reply>;
  get<Value>(path: string, schema: z.ZodType<Value>, query?: Query): Promise<Value>;
  /** Makes later reads start afresh, so that they show nothing older than this moment. */
  stopSharing(): void;
  /** Sent once. */
  write(method: Method, path: string, data?: object): Promise<Reply>;
}

export function createApi({ repo, token, apiUrl, clock, deadlineMs }: GiteaOptions): Api {
  checkRepoName(repo);
  const forgeClock = createForgeClock(clock);
  const inFlight = pLimit(MAX_IN_FLIGHT);
  const requireServer = once(() => checkServer(apiUrl, { token, deadlineMs }));
  const underWay = new Map<string, Promise<Reply>>();

  function urlOf(path: string, query: Query = {}): string {
    const url = new URL(apiUrl + (path.startsWith('/') ? path : `/repos/${repo}/${path}`));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return url.href;
  }

  async function send(method: Method, url: string, data?: object): Promise<Reply> {
    await requireServer();
    const sentAt = clock.now();
    const reply = await exchange(url, { method, token, data, deadlineMs });
    forgeClock.observe(reply.headers.date, sentAt);
    if (isSuccess(reply)) return reply;
    throw failureOf(method, reply);
  }

  function read(path: string, query?: Query): Promise<Reply> {
    const url = urlOf(path, query);
    const reading: Promise<Reply> =
      underWay.get(url) ??
      withRetries(clock, () => inFlight(send, 'GET', url)).finally(() => {
        if (underWay.get(url) === reading) underWay.delete(url);
      });
    underWay.set(url, reading);
    return reading;
  }

  return {
    repo,
    apiUrl,
    clock,
    read,
    now: forgeClock.now,
    get: async (path, schema, query) => parseReply(await read(path, query), schema),
    stopSharing: () => underWay.clear(),
    write: (method, path, data) => inFlight(send, method, urlOf(path), data).finally(() => underWay.clear()),
  };
}

export function parseReply<Value>({ text, url }: Reply, schema: z.ZodType<Value>): Value {
  const parsed = schema.safeParse(parseJson(text), { jitless: true });
  if (parsed.success) return parsed.data;
  const at = parsed.error.issues[0]?.path.join('.') || 'its start';
  // A proxy's page looks like this, and passes.
  const message = `Gitea's answer for ${new URL(url).pathname} cannot be read at ${at}: check the network and GITEA_URL`;
  throw new OutsideCallError(message, 'transient');
}

export function orAbsent<Value>(request: Promise<Value>): Promise<Value | null> {
  return unless([404], request);
}

/** A branch or a file as part of a path, with its slashes kept. */
export function encodePath(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/');
}
