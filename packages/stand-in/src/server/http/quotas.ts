import type { StandInClock } from '../clock.ts';
import type { User } from '../users.ts';

const HOUR = 3_600_000;

export interface Quota {
  limit: number;
  used: number;
  remaining: number;
  /** Epoch seconds. */
  reset: number;
}

/** The primary rate limit: so many requests an hour for each user. */
export class Quotas {
  private readonly byUser = new Map<User, Quota>();

  constructor(
    private readonly clock: StandInClock,
    private readonly limit: number,
  ) {}

  of(user: User): Quota {
    const quota = this.byUser.get(user);
    const isCurrent = quota !== undefined && quota.reset * 1000 > this.clock.now();
    return isCurrent ? quota : this.set(user, this.limit);
  }

  set(user: User, remaining: number, resetsInMs: number = HOUR): Quota {
    const reset = Math.ceil((this.clock.now() + resetsInMs) / 1000);
    const quota = { limit: this.limit, used: this.limit - remaining, remaining, reset };
    this.byUser.set(user, quota);
    return quota;
  }

  spend(user: User): void {
    const quota = this.of(user);
    quota.used += 1;
    quota.remaining -= 1;
  }

  headers(user: User): Record<string, string> {
    const fields = Object.entries({ ...this.of(user), resource: 'core' });
    return Object.fromEntries(fields.map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
  }
}
