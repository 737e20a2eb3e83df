import { useEffect, useState } from 'react';
import type { Action, BoardView } from '../api.ts';

const RETRY_MS = 2000;
const token = new URLSearchParams(location.search).get('token');

export class RequestError extends Error {
  constructor(
    message: string,
    /** Null when the server did not answer. */
    readonly status: number | null,
  ) {
    super(message);
  }
}

async function call<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(`api/${path}`, {
    ...init,
    headers: { authorization: `Bearer ${token}` },
  }).catch(() => {
    throw new RequestError('the board’s server does not answer', null);
  });
  const body = await response.json().catch(() => ({ error: `the answer was HTTP ${response.status}` }));
  if (!response.ok || 'error' in body) throw new RequestError(body.error, response.status);
  return body;
}

export function pathOf(route: string, query: Record<string, string | number>): string {
  return `${route}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
}

export async function send(action: Action): Promise<string> {
  return (await call<{ message: string }>('actions', { method: 'POST', body: JSON.stringify(action) }))
    .message;
}

export interface Loaded<Value> {
  /** The last good answer. */
  value: Value | null;
  error: RequestError | null;
}

/** Asks until `next` gives no further path or the component goes. A failure is tried again. */
function useAsking<Value>(
  first: string,
  next: (value: Value) => { path: string; afterMs: number } | null,
  stamp = '',
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ value: null, error: null });
  useEffect(() => {
    const stop = new AbortController();
    async function ask(path: string): Promise<void> {
      const again = await call<Value>(path, { signal: stop.signal }).then(
        (value) => {
          if (!stop.signal.aborted) setLoaded({ value, error: null });
          return next(value);
        },
        (error: RequestError) => {
          if (!stop.signal.aborted) setLoaded(({ value }) => ({ value, error }));
          return error.status === null || error.status >= 500 ? { path: first, afterMs: RETRY_MS } : null;
        },
      );
      if (again && !stop.signal.aborted) setTimeout(ask, again.afterMs, again.path);
    }
    void ask(first);
    return () => stop.abort();
  }, [first, stamp]);
  return loaded;
}

/** The server holds each request until something has changed. */
export function useBoard(): Loaded<BoardView> {
  return useAsking<BoardView>('board', ({ version }) => ({
    path: pathOf('board', { after: version }),
    afterMs: 0,
  }));
}

/** Asked again whenever `stamp` changes. */
export function useAnswer<Value>(path: string, stamp?: string): Loaded<Value> {
  return useAsking<Value>(path, () => null, stamp);
}

export function useLiveAnswer<Value>(path: string, everyMs: number): Loaded<Value> {
  return useAsking<Value>(path, () => ({ path, afterMs: everyMs }));
}
