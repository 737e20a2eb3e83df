import { type Fetch, wholeResponse } from '@agent-loop/rest';
import type { ReplyCache } from './cache.ts';

/** Revalidates on every read, whatever `max-age` says, and turns a 304 into the stored 200. */
export function conditional(send: Fetch, cache: ReplyCache): Fetch {
  return async (url, options) => {
    if (options.method !== 'GET' || !options.headers.accept?.endsWith('json')) return send(url, options);
    const cached = await cache.get(url);
    const headers = cached ? { ...options.headers, 'if-none-match': cached.etag } : options.headers;
    const response = await send(url, { ...options, headers });

    if (cached && response.status === 304) {
      if (cached.link !== null && !response.headers.has('link')) response.headers.set('link', cached.link);
      return wholeResponse({ ...response, status: 200, body: cached.body });
    }
    const etag = response.headers.get('etag');
    const isJson = response.headers.get('content-type')?.includes('json');
    if (response.status === 200 && etag && isJson) {
      await cache.set(url, { etag, link: response.headers.get('link') ?? null, body: response.body });
    }
    return response;
  };
}
