import { type Fetch, isLoopback, mayClear } from '@agent-loop/rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';

export const API_VERSION = '2022-11-28';

/** Every status that another try cannot change. A 429 waits for the pause that all processes share. */
const FINAL_STATUSES = Array.from({ length: 200 }, (_, index) => 400 + index).filter(
  (status) => !mayClear(status) || status === 429,
);

export type { Octokit };

/** Octokit tries a failed request twice more, after 0.2 and 0.8 s, and spaces requests as GitHub asks. */
export function createOctokit({ token, apiUrl }: { token: string; apiUrl: string }, fetch: Fetch): Octokit {
  const silent = (): void => undefined;
  const leaveToSharedPause = (): boolean => false;
  const octokit = new (Octokit.plugin(throttling, retry))({
    auth: token,
    baseUrl: apiUrl,
    userAgent: 'agent-loop',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch, parseSuccessResponseBody: false, log: { warn: silent } },
    retry: { retries: 2, retryAfterBaseValue: 200, doNotRetry: FINAL_STATUSES },
    throttle: isLoopback(apiUrl)
      ? { enabled: false }
      : { onRateLimit: leaveToSharedPause, onSecondaryRateLimit: leaveToSharedPause },
  });
  octokit.hook.before('request', ({ headers }) => {
    Object.assign(headers, { accept: 'application/vnd.github+json', 'x-github-api-version': API_VERSION });
  });
  return octokit;
}
