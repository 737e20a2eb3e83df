import type { Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../../rules/config/config.ts';
import { mayCheckOut } from '../../rules/protocol/trust.ts';
import { assessIn, configOf, type Delivery, type SignalContext } from './context.ts';
import { qaSignals } from './qa-signals.ts';
import { reviewerSignals } from './reviewer-signals.ts';
import {
  type PullSignals,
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
  const byPull = open.map(
    (snapshot) =>
      [snapshot.pull.number, signalsOfPull(watch, snapshot, before[snapshot.pull.number])] as const,
  );
  return joinSignals(new Map(byPull), before, options);
}

/** No signals, for a pull request that gives none whatever it holds; null for any other. */
export function signalsIfIgnored(
  { config, options, context }: Watch,
  pull: Pull,
  before: WatchEntry | undefined,
): PullSignals | null {
  const silent = { kinds: [], hasNews: false, recheckAt: null };
  if (!mayCheckOut(pull, config)) return { ...silent, entry: null };
  if (!options.skip?.includes(pull.number)) return null;
  const entry =
    before?.head === pull.head
      ? before
      : { head: pull.head, seen: null, toldAt: context.now, finished: null };
  return { ...silent, entry };
}

export function signalsOfPull(
  watch: Watch,
  snapshot: PullSnapshot,
  before: WatchEntry | undefined,
): PullSignals {
  const { role, context, config, options } = watch;
  const ignored = signalsIfIgnored(watch, snapshot.pull, before);
  if (ignored) return ignored;
  const watched = { snapshot, assessment: assessIn(context, snapshot), config, options, now: context.now };
  return role === 'qa' ? qaSignals(watched, before) : reviewerSignals(watched, before);
}

/** Joins the signals of all open pull requests. */
export function joinSignals(
  byPull: ReadonlyMap<number, PullSignals>,
  before: WatchCursor,
  { skip = [] }: WatchOptions,
): Delivery<WatchSignal, WatchCursor> {
  const closed = Object.keys(before)
    .map(Number)
    .filter((number) => !byPull.has(number) && !skip.includes(number))
    .sort((left, right) => left - right);
  const newestFirst = [...byPull].sort(([left], [right]) => right - left);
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
