import { type Clock, OutsideCallError, type Quota } from '@agent-loop/core/internal';
import type * as z from 'zod';
import { isInDoubt, type Reply, unless } from './reply.ts';
import { createTransport, type Method, type TransportOptions } from './transport.ts';

const RETRY_PAUSES_MS = [200, 800];
/** Answers by which a server says that it lacks an endpoint, or keeps it from this token. */
export const NOT_SERVED = [403, 404, 405, 410, 501];
const ASK_AGAIN_AFTER_MS = 3_600_000;

export type Query = Record<string, string | number>;

/** Paths are relative to the repository (`pulls/7`), or to the API when they start with a slash. */
export interface Api {
  /** `owner/repo`. */
  readonly repo: string;
  readonly clock: Clock;
  now(): number;
  quota(): Quota | null;
  urlOf(path: string, query?: Query): string;
  /** Joins an identical read that is under way. */
  read(url: string): Promise<Reply>;
  get<Value>(path: string, schema: z.ZodType<Value>, query?: Query): Promise<Value>;
  /** Makes later reads start afresh, so that they show nothing older than this moment. */
  stopSharing(): void;
  /** Sent once. */
  write(method: Method, path: string, data?: object): Promise<Reply>;
  /**
   * Null when the server lacks the endpoint. That is remembered under `name` for an hour, because a 404
   * spends quota every time.
   */
  ifServed<Value>(name: string, read: () => Promise<Value>, statuses?: number[]): Promise<Value | null>;
}

export function createApi(options: TransportOptions & { repo: string }): Api {
  const { repo, apiUrl, clock } = options;
  const transport = createTransport(options);
  const underWay = new Map<string, Promise<Reply>>();
  const lackingUntil = new Map<string, number>();

  function urlOf(path: string, query: Query = {}): string {
    const url = new URL(apiUrl + (path.startsWith('/') ? path : `/repos/${repo}/${path}`));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return url.href;
  }

  function read(url: string): Promise<Reply> {
    const shared = underWay.get(url);
    if (shared) return shared;
    const reading = withRetries(clock, () => transport.send('GET', url)).finally(() => {
      if (underWay.get(url) === reading) underWay.delete(url);
    });
    underWay.set(url, reading);
    return reading;
  }

  return {
    repo,
    clock,
    now: transport.now,
    quota: transport.quota,
    urlOf,
    read,
    get: async (path, schema, query) => parseReply(await read(urlOf(path, query)), schema, path),
    stopSharing: () => underWay.clear(),
    write: (method, path, data) => transport.send(method, urlOf(path), data).finally(() => underWay.clear()),
    async ifServed(name, readIt, statuses = NOT_SERVED) {
      if (clock.now() < (lackingUntil.get(name) ?? 0)) return null;
      const value = await unless(statuses, readIt());
      if (value === null) lackingUntil.set(name, clock.now() + ASK_AGAIN_AFTER_MS);
      return value;
    },
  };
}

/** For a request that does no harm when it arrives twice. */
export async function withRetries<Value>(clock: Clock, attempt: () => Promise<Value>): Promise<Value> {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isInDoubt(error)) throw error;
      await clock.sleep(pauseMs);
    }
  }
  return attempt();
}

export function parseReply<Value>(reply: Reply, schema: z.ZodType<Value>, path: string): Value {
  // Compiling a schema costs more than it saves on one page.
  const parsed = schema.safeParse(parseJson(reply.text), { jitless: true });
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  const problem = field ? `has no usable ${field}` : 'is not the JSON that the API documents';
  // A captive portal or a proxy's error page looks like this, and passes.
  throw new OutsideCallError(
    `GitHub's answer for ${path} ${problem}: check the network and GITHUB_API_URL`,
    'transient',
  );
}

/** A branch or a file as part of a path, with its slashes kept. */
export function encodePath(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/');
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
