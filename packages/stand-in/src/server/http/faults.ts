import type { LoggedRequest, Reply } from './exchange.ts';

export interface Fault {
  method?: string;
  /** Part of the path and query, or a pattern for them. */
  path?: string | RegExp;
  when?(request: LoggedRequest): boolean;
  /** How many matching requests pass first. */
  skip?: number;
  /** How many requests it hits: 1 by default, `Infinity` for all. */
  times?: number;

  /** Answers this, and does not handle the request. */
  status?: number;
  body?: unknown;
  /** Without `status`, they are added to the real answer. */
  headers?: Record<string, string>;
  /** Closes the connection with no answer. */
  drop?: boolean;
  /** With `status` or `drop`: the request takes effect all the same. */
  stored?: boolean;
  /** Repeats the last answer to this URL, as a lagging replica does. */
  stale?: boolean;
  /** The request waits for these: before it is handled, and before it is answered. */
  before?(request: LoggedRequest): unknown;
  after?(request: LoggedRequest, reply: Reply): unknown;
}

/** Faults that GitHub is known for. Spread one to change `path` or `times`. */
export const FAULTS = {
  storedThen502: { method: 'POST', status: 502, stored: true },
  brokenNextPage: { method: 'GET', path: /[?&]page=2(&|$)/, status: 502, times: Infinity },
  checksForbidden: {
    path: '/check-runs',
    status: 403,
    body: { message: 'Resource not accessible by personal access token' },
    times: Infinity,
  },
  secondaryLimit: {
    status: 403,
    headers: { 'retry-after': '60' },
    body: { message: 'You have exceeded a secondary rate limit.' },
  },
} satisfies Record<string, Fault>;

export class Faults {
  private readonly matchCounts = new Map<Fault, number>();

  add(fault: Fault): () => void {
    const own = { ...fault };
    this.matchCounts.set(own, 0);
    return () => this.matchCounts.delete(own);
  }

  /** The faults that hit this request, oldest first. */
  take(request: LoggedRequest): Fault[] {
    const hits: Fault[] = [];
    for (const [fault, count] of this.matchCounts) {
      if (!matches(fault, request)) continue;
      const { skip = 0, times = 1 } = fault;
      if (count >= skip && times > 0) hits.push(fault);
      if (count + 1 >= skip + times) this.matchCounts.delete(fault);
      else this.matchCounts.set(fault, count + 1);
    }
    return hits;
  }
}

function matches(fault: Fault, request: LoggedRequest): boolean {
  const { method = request.method, path = '' } = fault;
  const isOnPath = typeof path === 'string' ? request.url.includes(path) : request.url.search(path) >= 0;
  return isOnPath && method.toUpperCase() === request.method && (fault.when?.(request) ?? true);
}
