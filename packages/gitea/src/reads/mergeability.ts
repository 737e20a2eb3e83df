// Gitea's one flag is false for a conflict, for a draft and while it checks. After a push to either side it
// keeps its old value until the check starts. So it is believed only when it cannot be one of those.
import type { Api } from '../http/api.ts';
import { isInFeed, readLead } from './commits.ts';
import { readPull } from './pulls.ts';
import { readRef } from './repository.ts';
import type { PullReading } from './shapes.ts';

/** A check starts within this time of the server's taking a push in. */
const CHECK_STARTS_MS = 2500;
/** And it ends within this, plus the time for each open pull request that may be ahead in the server's queue. */
const CHECK_ENDS_MS = 5000;
const CHECK_OF_EACH_MS = 1000;
/** Where nothing shows that it has taken in the base's last push, it has done so after this long. */
const SURELY_DIGESTED_MS = 60_000;
/** The server's times are whole seconds, and our copy of its clock is as rough. */
const CLOCK_SLACK_MS = 3000;
/** How long a read waits for one state of affairs to clear up, before it answers "unknown". */
const PATIENCE_MS = 10_000;
const LOOK_EVERY_MS = 500;
const MAX_LOOKS = 40;

export interface Sighting extends Pick<PullReading, 'isMergeable' | 'openPullCount'> {
  isDraft: boolean;
  /** The server has taken in the head. */
  isDigested: boolean;
  /** It is known to have taken in the base's head. */
  isBaseDigested: boolean;
  /** False when the two sides have changed no file in common. */
  mayConflict: boolean;
  /** For how long we have seen it like this. */
  watchedMs: number;
  /** For how long nothing seems to have been pushed. */
  quietMs: number;
}

export function believe(sighting: Sighting): boolean | null | 'not yet' {
  const { isMergeable, mayConflict, watchedMs } = sighting;
  if (!sighting.isDigested) return 'not yet';
  if (sighting.isDraft) return mayConflict ? null : true;
  if (!mayConflict) return isMergeable || 'not yet';
  const steadyMs = Math.max(watchedMs, sighting.quietMs);
  if (isMergeable && sighting.isBaseDigested) return steadyMs >= CHECK_STARTS_MS || 'not yet';
  // A commit that was made long ago may have been pushed just now.
  if (isMergeable) return (steadyMs >= SURELY_DIGESTED_MS && watchedMs >= CHECK_ENDS_MS) || 'not yet';
  // One that has lain idle is checked only once somebody looks at it, so it must be watched in any case.
  const isOver = steadyMs >= CHECK_ENDS_MS + sighting.openPullCount * CHECK_OF_EACH_MS;
  return isOver && watchedMs >= CHECK_STARTS_MS ? false : 'not yet';
}

export type SettledPull = PullReading & { mergeable: boolean | null };

interface Sides {
  key: string;
  mayConflict: boolean;
  baseDatedAt: number | null;
  isBaseDigested: boolean;
}

async function compare(
  api: Api,
  { pull, baseHead }: PullReading,
): Promise<Pick<Sides, 'mayConflict' | 'baseDatedAt'>> {
  const theirs = await readLead(api, baseHead, pull.head);
  if (theirs?.count === 0) return { mayConflict: false, baseDatedAt: null };
  const ours = theirs?.files && (await readLead(api, pull.head, baseHead))?.files;
  const changed = new Set(theirs?.files);
  return {
    mayConflict: !ours || ours.some((file) => changed.has(file)),
    baseDatedAt: theirs?.datedAt ?? null,
  };
}

/** Returns a reader that gives the server a few seconds to make up its mind. */
export function watchMergeability(api: Api): (number: number) => Promise<SettledPull | null> {
  const watches = new Map<number, { sides: Sides; state: string; since: number }>();

  async function sight(reading: PullReading, isDigested: boolean): Promise<Sighting> {
    const { pull, baseHead, isMergeable, lastPushAt, openPullCount } = reading;
    const seenAt = api.clock.now();
    const last = watches.get(pull.number);
    const key = `${pull.head} ${baseHead} ${isDigested}`;
    const unknown = { key, mayConflict: true, baseDatedAt: null, isBaseDigested: false };
    const sides =
      last?.sides.key === key ? last.sides : { ...unknown, ...(isDigested && (await compare(api, reading))) };
    if (isDigested && isMergeable && sides.mayConflict)
      sides.isBaseDigested ||= await isInFeed(api, pull.base, baseHead);

    const state = `${key} ${isMergeable} ${pull.isDraft} ${sides.isBaseDigested}`;
    const since = last?.state === state ? last.since : seenAt;
    watches.set(pull.number, { sides, state, since });
    const quietMs =
      api.now() - Math.max(lastPushAt ?? Infinity, sides.baseDatedAt ?? Infinity) - CLOCK_SLACK_MS;
    return {
      ...sides,
      isMergeable,
      openPullCount,
      isDraft: pull.isDraft,
      isDigested,
      quietMs,
      watchedMs: seenAt - since,
    };
  }

  return async (number) => {
    for (let looks = 1; ; looks++) {
      // The server moves this ref just before it starts to check, so it is read before the flag.
      const digested = await readRef(api, `pull/${number}/head`);
      api.stopSharing();
      const reading = await readPull(api, number);
      if (reading?.pull.state !== 'open') {
        watches.delete(number);
        return reading && { ...reading, mergeable: null };
      }
      const sighting = await sight(reading, digested === reading.pull.head);
      const mergeable = believe(sighting);
      if (mergeable !== 'not yet') return { ...reading, mergeable };
      if (sighting.watchedMs >= PATIENCE_MS || looks === MAX_LOOKS) return { ...reading, mergeable: null };
      await api.clock.sleep(LOOK_EVERY_MS);
    }
  };
}
