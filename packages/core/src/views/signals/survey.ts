import type { Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Changes, Forge } from '../../ports/forge.ts';
import { parsePrefix } from '../../rules/protocol/prefix.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import type { Delivery } from './context.ts';
import { digestOf, type RememberedPull, type SurveyMemo, trustedNotes } from './survey-memo.ts';
import { joinSignals, signalsIfIgnored, signalsOfPull, type Watch } from './watch.ts';
import type { PullSignals, WatchCursor, WatchEntry, WatchSignal } from './watch-cursor.ts';

const READS_AT_ONCE = 8;
const UNKNOWN: Changes = { isUnknown: true, numbers: [], defaultBranchMoved: false };

/** What every run reads: a fixed number of requests, and a page for each hundred pull requests. */
export interface Overview {
  repo: string;
  defaultBranch: string;
  pulls: Pull[];
  changes: Changes;
  bookmark: string | null;
}

export interface Survey extends Delivery<WatchSignal, WatchCursor> {
  /** What the next run would signal if nothing changed. */
  standing: WatchSignal[];
  memo: SurveyMemo;
}

/** It comes before any snapshot, so a change that a snapshot just misses shows in the next overview. */
export async function readOverview(forge: Forge, memo: SurveyMemo | null): Promise<Overview> {
  const [repository, pulls, changes] = await Promise.all([
    forge.repository(),
    forge.openPulls(),
    forge.changesSince?.(memo?.bookmark ?? null),
  ]);
  const { name: repo, defaultBranch } = repository;
  return { repo, defaultBranch, pulls, changes: changes ?? UNKNOWN, bookmark: changes?.bookmark ?? null };
}

/** The signals of `computeWatchSignals`, from snapshots of only those pull requests that may have changed. */
export async function surveyPulls(
  forge: Forge,
  watch: Watch,
  overview: Overview,
  stored: { cursor: WatchCursor; memo: SurveyMemo | null },
): Promise<Survey> {
  const { role, config, options, context } = watch;
  const settings = digestOf(role, config, options);
  const memo = stored.memo?.settings === settings ? stored.memo : null;
  const trusted = trustedNotes(memo, { ...overview, now: context.now });
  const followsCi = role === 'reviewer' && config.reviewWaitsForCi;
  const byPull = new Map<number, PullSignals>();
  const standing = new Map<number, PullSignals>();
  const notes: SurveyMemo['notes'] = {};

  /** No list shows a check finishing, or a base other than the default branch moving. */
  async function fingerprintOf(pull: Pull): Promise<string> {
    const base = pull.base === overview.defaultBranch ? null : await forge.branchHead(pull.base);
    return digestOf(pull, base, followsCi ? await forge.checks(pull.head) : null);
  }

  /** A conflict changes what stands, and is news on a labelled pull request. On any other it is neither. */
  function isShakenByBase({ labels }: Pull, standingKinds: RememberedPull['standing']): boolean {
    const isLabelled = includesName(labels, options.needsOperatorLabel ?? config.needsOperatorLabel);
    return overview.changes.defaultBranchMoved && (standingKinds.length > 0 || isLabelled);
  }

  /** A new head, or one that the reviewer has not posted on, is signalled whatever its checks and issue say. */
  async function readEnough({ number, head }: Pull): Promise<PullSnapshot | null> {
    if (followsCi || options.reviewer !== undefined) return forge.snapshot(number);
    if (stored.cursor[number]?.head !== head) return forge.snapshot(number, 'threads');
    if (role === 'reviewer' && stored.memo?.notes[number]?.standing.length) {
      const threads = await forge.snapshot(number, 'threads');
      if (!threads?.comments.some(({ body }) => parsePrefix(body)?.role === 'reviewer')) return threads;
    }
    return forge.snapshot(number);
  }

  function remember(
    listed: Pull,
    snapshot: PullSnapshot,
    next: PullSignals,
    fingerprint: string,
  ): RememberedPull {
    // Mergeability can lag behind a base that has just moved, and one read behind another.
    const isUnsettled =
      snapshot.mergeable === null || snapshot.pull.head !== listed.head || isShakenByBase(listed, next.kinds);
    const recheckAt = next.kinds.length > 0 ? null : next.recheckAt;
    return {
      fingerprint,
      standing: next.kinds,
      readAt: context.now,
      recheckAt: isUnsettled ? context.now : recheckAt,
    };
  }

  function keep(number: number, now: PullSignals, next: PullSignals = now): void {
    byPull.set(number, now);
    standing.set(number, next);
  }

  async function look(pull: Pull): Promise<void> {
    const { number } = pull;
    const before: WatchEntry | undefined = stored.cursor[number];
    const ignored = signalsIfIgnored(watch, pull, before);
    if (ignored) return keep(number, ignored);

    const fingerprint = await fingerprintOf(pull);
    const note = trusted.notes.get(number);
    if (note?.fingerprint === fingerprint && !isShakenByBase(pull, note.standing)) {
      notes[number] = note;
      return keep(number, {
        kinds: note.standing,
        entry: before ?? null,
        hasNews: false,
        recheckAt: note.recheckAt,
      });
    }

    const snapshot = await readEnough(pull);
    if (snapshot?.pull.state !== 'open') return;
    const now = signalsOfPull(watch, snapshot, before);
    const next = signalsOfPull(watch, snapshot, now.entry ?? undefined);
    notes[number] = remember(pull, snapshot, next, fingerprint);
    keep(number, now, next);
  }

  await forEachAtOnce(overview.pulls, look);
  // A list that shifts while it is paged can skip a pull request, so each one that seems gone is asked for.
  const unlisted = Object.keys(stored.cursor)
    .map(Number)
    .filter((number) => !byPull.has(number));
  await forEachAtOnce(unlisted, async (number) => {
    const pull = await forge.pull(number);
    if (pull?.state === 'open') await look(pull);
  });

  const delivery = joinSignals(byPull, stored.cursor, options);
  return {
    ...delivery,
    standing: joinSignals(standing, delivery.cursor, options).signals,
    memo: { settings, bookmark: overview.bookmark, sweptAt: trusted.sweptAt, notes },
  };
}

/** A few at a time, so that memory holds only a few snapshots, and a failure starts no further read. */
async function forEachAtOnce<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  let hasFailed = false;
  async function drain(): Promise<void> {
    for (const item of queue) {
      if (hasFailed) return;
      await work(item).catch((error: unknown) => {
        hasFailed = true;
        throw error;
      });
    }
  }
  await Promise.all(Array.from({ length: READS_AT_ONCE }, drain));
}
