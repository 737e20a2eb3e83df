import type { Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../../rules/config/config.ts';
import { mayCheckOut } from '../../rules/readiness/assess.ts';
import { assessIn, configOf, type Delivery, type SignalContext } from './context.ts';
import { sightForQa } from './qa-sighting.ts';
import { sightForReviewer } from './reviewer-sighting.ts';
import {
  type Sighting,
  WATCH_KINDS,
  type WatchCursor,
  type WatchEntry,
  type WatchOptions,
  type WatchSignal,
} from './watch-cursor.ts';

export type WatchingRole = 'reviewer' | 'qa';

/** One run of `pr-watch` or `pr-qa`, with a block that could be read. */
export interface Watch {
  role: WatchingRole;
  context: SignalContext;
  config: Config;
  options: WatchOptions;
}

/**
 * The reviewer's or QA's signals. `snapshots` holds every open pull request: one that the cursor knows and
 * that is not among them is `CLOSED`. `stored` is null on the first run.
 */
export function computeWatchSignals(
  role: WatchingRole,
  snapshots: readonly PullSnapshot[],
  stored: WatchCursor | null,
  context: SignalContext,
  options: WatchOptions = {},
): Delivery<WatchSignal, WatchCursor> {
  const before = stored ?? {};
  const config = configOf(context.reading);
  if (config === null) return { signals: [], cursor: before, hasNews: false };
  const watch = { role, context, config, options };
  const open = snapshots.filter(({ pull }) => pull.state === 'open');
  const sightings = open.map(
    (snapshot) => [snapshot.pull.number, sight(watch, snapshot, before[snapshot.pull.number])] as const,
  );
  return gather(new Map(sightings), before, options);
}

/** The sighting of a pull request that gives no signal whatever it holds; null for any other. */
export function sightIgnored(
  { config, options, context }: Watch,
  pull: Pull,
  before: WatchEntry | undefined,
): Sighting | null {
  const silent = { kinds: [], hasNews: false, recheckAt: null };
  if (!mayCheckOut(pull, config)) return { ...silent, entry: null };
  if (!options.skip?.includes(pull.number)) return null;
  const entry =
    before?.head === pull.head
      ? before
      : { head: pull.head, seen: null, toldAt: context.now, finished: null };
  return { ...silent, entry };
}

export function sight(watch: Watch, snapshot: PullSnapshot, before: WatchEntry | undefined): Sighting {
  const { role, context, config, options } = watch;
  const ignored = sightIgnored(watch, snapshot.pull, before);
  if (ignored) return ignored;
  const scene = { snapshot, assessment: assessIn(context, snapshot), config, options, now: context.now };
  return role === 'qa' ? sightForQa(scene, before) : sightForReviewer(scene, before);
}

/** Joins the sightings of all open pull requests. */
export function gather(
  sightings: ReadonlyMap<number, Sighting>,
  before: WatchCursor,
  { skip = [] }: WatchOptions,
): Delivery<WatchSignal, WatchCursor> {
  const closed = Object.keys(before)
    .map(Number)
    .filter((number) => !sightings.has(number) && !skip.includes(number))
    .sort((left, right) => left - right);
  const newestFirst = [...sightings].sort(([left], [right]) => right - left);
  const signals = WATCH_KINDS.flatMap((kind) => {
    const numbers = newestFirst.filter(([, { kinds }]) => kinds.includes(kind)).map(([number]) => number);
    return (kind === 'CLOSED' ? closed : numbers).map((number) => ({ kind, number }));
  });
  return {
    signals,
    cursor: Object.fromEntries(
      newestFirst.flatMap(([number, { entry }]) => (entry ? [[number, entry]] : [])),
    ),
    hasNews: closed.length > 0 || newestFirst.some(([, { hasNews }]) => hasNews),
  };
}
