import type { ReplyCache } from './cache.ts';

export interface FetchOptions {
  method: string;
  headers: Record<string, string>;
  body?: string;
}

/** The part of a `Response` that Octokit reads, with a body that has fully arrived. */
export interface WholeResponse extends Pick<Response, 'status' | 'statusText' | 'url' | 'headers' | 'text'> {
  body: Buffer;
}

export type Fetch = (url: string, options: FetchOptions) => Promise<WholeResponse>;

/** The deadline covers the body. `fetch` drops the token when a redirect leaves the origin. */
export function fetchWithin(deadlineMs: number): Fetch {
  return async (url, { method, headers, body }) => {
    const response = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(deadlineMs) });
    return whole(response, response.status, Buffer.from(await response.arrayBuffer()));
  };
}

/** Revalidates on every read, whatever `max-age` says, and turns a 304 into the stored 200. */
export function conditional(send: Fetch, cache: ReplyCache): Fetch {
  return async (url, options) => {
    if (options.method !== 'GET') return send(url, options);
    const cached = await cache.get(url);
    const headers = cached ? { ...options.headers, 'if-none-match': cached.etag } : options.headers;
    const response = await send(url, { ...options, headers });

    if (cached && response.status === 304) {
      const merged = new Headers(response.headers);
      if (cached.link !== null && !merged.has('link')) merged.set('link', cached.link);
      return whole({ ...response, headers: merged }, 200, cached.body);
    }
    const etag = response.headers.get('etag');
    const isJson = response.headers.get('content-type')?.includes('json');
    if (response.status === 200 && etag && isJson) {
      await cache.set(url, { etag, link: response.headers.get('link'), body: response.body });
    }
    return response;
  };
}

function whole(
  { url, statusText, headers }: Pick<Response, 'url' | 'statusText' | 'headers'>,
  status: number,
  body: Buffer,
): WholeResponse {
  return { url, status, statusText, headers, body, text: async () => body.toString() };
}
