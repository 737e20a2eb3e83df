// Node's own fetch takes longer to load than a warm one-shot command takes to run, hence node:http.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { gunzipSync } from 'node:zlib';
import { proxyAgentFor } from './proxy.ts';

const MAX_REDIRECTS = 5;

interface FetchOptions {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** A longer answer is not read to its end, and comes back as a 413. */
  maxBytes?: number;
}

/** The part of a `Response` that Octokit reads, with a body that has fully arrived. */
export interface WholeResponse {
  url: string;
  status: number;
  /** By name in lower case. */
  headers: Map<string, string>;
  body: Buffer;
  text(): Promise<string>;
}

export type Fetch = (url: string, options: FetchOptions) => Promise<WholeResponse>;

export function wholeResponse(parts: Omit<WholeResponse, 'text'>): WholeResponse {
  return { ...parts, text: async () => parts.body.toString() };
}

/** Decides on a redirect within one origin. `send` makes a request that follows none. */
export type RedirectRule = (
  from: URL,
  to: URL,
  send: (url: string) => Promise<WholeResponse>,
) => Promise<boolean>;

/** The deadline covers every redirect and the body. */
export function fetchWithin(deadlineMs: number, mayFollow?: RedirectRule): Fetch {
  return async (url, options) => {
    const signal = AbortSignal.timeout(deadlineMs);
    try {
      return await follow(new URL(url), options, signal, mayFollow);
    } catch (error) {
      throw signal.aborted ? new Error(`no answer within ${deadlineMs / 1000} s`) : error;
    }
  };
}

/** A renamed repository and a job's log both redirect. Only a read leaves the origin, and without the token. */
async function follow(
  start: URL,
  options: FetchOptions,
  signal: AbortSignal,
  mayFollow?: RedirectRule,
): Promise<WholeResponse> {
  const redirects = options.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const { authorization = '', 'user-agent': agent = '' } = options.headers;
  const look = (url: string): Promise<WholeResponse> =>
    exchange(new URL(url), { method: 'GET', headers: { authorization, 'user-agent': agent } }, signal);
  let response = await exchange(start, options, signal);
  for (let count = 0; count < MAX_REDIRECTS && redirects.includes(response.status); count++) {
    const next = new URL(response.headers.get('location') ?? '', response.url);
    const isSameOrigin = next.origin === start.origin;
    const isAllowed = isSameOrigin ? await mayFollow?.(start, next, look) : options.method === 'GET';
    if (isAllowed === false) break;
    response = await exchange(
      next,
      isSameOrigin ? options : { method: 'GET', headers: {}, maxBytes: options.maxBytes },
      signal,
    );
  }
  return response;
}

async function exchange(
  url: URL,
  { method, headers, body, maxBytes }: FetchOptions,
  signal: AbortSignal,
): Promise<WholeResponse> {
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const agent = await proxyAgentFor(url);
  // What is packed could outgrow the limit when it is unpacked.
  const encoding = maxBytes === undefined ? 'gzip' : 'identity';
  const request = send(url, {
    method,
    headers: { ...headers, 'accept-encoding': encoding },
    signal,
    agent,
  }).end(body);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  // From here on the response reports whatever goes wrong.
  request.on('error', () => undefined);
  const chunks: Buffer[] = [];
  let room = maxBytes ?? Infinity;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    room -= chunk.length;
    if (room < 0)
      return wholeResponse({ url: url.href, status: 413, headers: new Map(), body: Buffer.alloc(0) });
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const isZipped = response.headers['content-encoding'] === 'gzip' && bytes.length > 0;
  return wholeResponse({
    url: url.href,
    status: response.statusCode ?? 0,
    headers: new Map(Object.entries(response.headers).map(([name, value]) => [name, String(value)])),
    body: isZipped ? gunzipSync(bytes, { maxOutputLength: maxBytes }) : bytes,
  });
}
