import { existsSync, readFileSync } from 'node:fs';
import { type Clock, OutsideCallError, type Quota, type Reporter } from '@agent-loop/core/internal';
import type { ForgeClock } from '@agent-loop/rest';
import * as z from 'zod';
import { writeCacheFile } from './cache.ts';
import type { Reply } from './reply.ts';

const MINUTE = 60_000;
/** A longer pause is thrown, so that the caller decides how to spend it. */
const LONGEST_WAIT_MS = 65_000;
const LONGEST_PAUSE_MS = 65 * MINUTE;
/** The share of the hourly quota that is left to the person whose token it is. */
const RESERVE = 1 / 5;

const REASONS = {
  reserve: "only a fifth of GitHub's hourly rate limit is left, and that is kept for you",
  primary: "GitHub's hourly rate limit is used up",
  secondary: "GitHub's secondary rate limit was hit",
};

const pauseSchema = z.object({
  version: z.literal(1),
  /** By this machine's clock. */
  until: z.number(),
  cause: z.enum(['reserve', 'primary', 'secondary']),
});
type Pause = z.infer<typeof pauseSchema>;

export interface Limits {
  quota(): Quota | null;
  /** Resolves when a request may go out. Throws a `transient` error when that is not soon. */
  admit(mayWait: boolean): Promise<void>;
  /** True when the answer is a refusal because of a limit. */
  observe(reply: Reply): Promise<boolean>;
}

interface Needs {
  /** Shared by every process that uses the token. */
  pauseFile: string;
  clock: Clock;
  forgeClock: ForgeClock;
  reporter: Reporter;
}

export function createLimits({ pauseFile, clock, forgeClock, reporter }: Needs): Limits {
  let quota: Quota | null = null;
  let ownPause: Pause | null = null;
  let announcedUntil = 0;
  let backoffMs = MINUTE;

  function currentPause(): Pause | null {
    const now = clock.now();
    const running = [ownPause, readPause(pauseFile)]
      .filter((pause) => pause !== null)
      .filter(({ until }) => until > now && until <= now + LONGEST_PAUSE_MS);
    return running.sort((left, right) => right.until - left.until)[0] ?? null;
  }

  async function pauseFor(ms: number, cause: Pause['cause']): Promise<void> {
    const until = clock.now() + Math.min(ms, LONGEST_PAUSE_MS);
    if (until <= (currentPause()?.until ?? clock.now())) return;
    ownPause = { version: 1, until, cause };
    await writeCacheFile(pauseFile, JSON.stringify(ownPause));
  }

  async function pauseAfterRefusal({ headers }: Reply, seen: Quota | null): Promise<void> {
    const askedMs = Number(headers['retry-after']) * 1000;
    if (askedMs >= 0) return pauseFor(askedMs, 'secondary');
    if (seen?.remaining === 0)
      return pauseFor(Math.max(seen.resetsAt - forgeClock.now(), 0) + 1000, 'primary');
    // Requests that were refused together are one refusal.
    if (currentPause()) return;
    backoffMs *= 2;
    return pauseFor(backoffMs / 2, 'secondary');
  }

  return {
    quota: () => quota,

    async admit(mayWait) {
      for (let pause = currentPause(); pause; pause = currentPause()) {
        const message = `${REASONS[pause.cause]}: paused until ${new Date(pause.until).toISOString()}`;
        if (clock.now() >= announcedUntil)
          reporter.report({ level: 'warning', event: 'rate-limit', message });
        announcedUntil = pause.until;
        const waitMs = pause.until - clock.now();
        // Timers may fire a little early.
        if (mayWait && waitMs <= LONGEST_WAIT_MS) await clock.sleep(waitMs + 10);
        if (clock.now() < pause.until) throw new OutsideCallError(message, 'transient', pause.until);
      }
    },

    async observe(reply) {
      const seen = quotaOf(reply);
      quota = seen ?? quota;
      if (isLimitRefusal(reply)) {
        await pauseAfterRefusal(reply, seen);
        return true;
      }
      if (!currentPause()) backoffMs = MINUTE;
      if (seen && seen.remaining <= seen.limit * RESERVE) {
        await pauseFor(seen.resetsAt - forgeClock.now(), 'reserve');
      }
      return false;
    },
  };
}

/** Every 403 carries the quota's headers, so only their values tell a limit from a missing right. */
function isLimitRefusal({ status, headers, data }: Reply): boolean {
  if (status !== 403) return status === 429;
  return (
    'retry-after' in headers ||
    headers['x-ratelimit-remaining'] === '0' ||
    /rate limit|abuse detection/i.test(String(data))
  );
}

function quotaOf({ headers }: Reply): Quota | null {
  // GraphQL has a quota of its own.
  if (headers['x-ratelimit-resource'] === 'graphql') return null;
  const limit = Number(headers['x-ratelimit-limit'] ?? 0);
  const remaining = Number(headers['x-ratelimit-remaining']);
  const resetsAt = Number(headers['x-ratelimit-reset']) * 1000;
  return Number.isFinite(limit + remaining + resetsAt) ? { limit, remaining, resetsAt } : null;
}

function readPause(path: string): Pause | null {
  if (!existsSync(path)) return null;
  try {
    return pauseSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return null;
  }
}
