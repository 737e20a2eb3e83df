import type { Check, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../../rules/config/config.ts';
import { follows, type Post } from '../../rules/protocol/post.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import type { Assessment } from '../../rules/readiness/assess.ts';
import { DEFAULT_STALE_AFTER_MS, holderOf } from './pull-claims.ts';
import { isBookkeeping, seenAll, unseen } from './seen.ts';
import {
  type PullSignals,
  reminderAt,
  type WatchEntry,
  type WatchKind,
  type WatchOptions,
} from './watch-cursor.ts';

export interface WatchedPull {
  snapshot: PullSnapshot;
  assessment: Assessment;
  config: Config;
  options: WatchOptions;
  now: number;
}

export function reviewerSignals(watched: WatchedPull, before: WatchEntry | undefined): PullSignals {
  const { snapshot, config, options, now } = watched;
  const holder = options.reviewer
    ? holderOf(snapshot, config, now, options.staleAfterMs ?? DEFAULT_STALE_AFTER_MS)
    : null;
  if (holder && holder.clone !== options.reviewer)
    return { kinds: [], entry: null, hasNews: false, recheckAt: holder.until };

  const { timeline, threads } = watched.assessment.conversation;
  const comments = timeline.filter((post) => post.place === 'comment' && !isBookkeeping(post));
  const heard = [...comments, ...threads.flatMap((thread) => thread.posts)].filter(
    (post) => post.role !== 'reviewer' && !isBookkeeping(post),
  );
  const finished = config.reviewWaitsForCi ? finishedChecks(watched.assessment) : null;
  const entry: WatchEntry = { head: snapshot.pull.head, seen: seenAll(heard), toldAt: now, finished };
  const review = snapshot.mergeable === false ? 'MERGE_CONFLICT' : 'REVIEW';

  if (before?.head !== entry.head) {
    const isSilent =
      before === undefined && watched.assessment.reasons.some(({ code }) => code === 'changes-requested');
    return { kinds: isSilent ? [] : [review], entry, hasNews: !isSilent, recheckAt: reminderAt(entry, now) };
  }

  const lastPost = comments.findLast((post) => post.role === 'reviewer');
  const news = unseen(heard, before.seen).filter((post) => !isReadAlready(post, lastPost));
  const isCiDone = hasFinishedSince(before.finished, finished);
  const hasNews = news.length > 0 || isCiDone;
  const after = { ...entry, toldAt: hasNews ? now : before.toldAt, finished: finished ?? before.finished };
  const kinds: WatchKind[] = lastPost ? afterFirstPost(watched, after, news, review) : [review];
  if (isCiDone) kinds.push('CI_DONE');
  return { kinds, entry: after, hasNews, recheckAt: reminderAt(after, now) };
}

function afterFirstPost(
  watched: WatchedPull,
  entry: WatchEntry,
  news: Post[],
  review: WatchKind,
): WatchKind[] {
  const { snapshot, assessment, config, options, now } = watched;
  const { operatorText, threads, timeline } = assessment.conversation;
  const lastWord = timeline.findLast((post) => post.role === 'reviewer' && post.place === 'comment');
  const isOverdue = assessment.turn === 'reviewer' && reminderAt(entry, now) === null;
  if (lastWord?.kind === 'void') return [review];

  const kinds: WatchKind[] = [];
  const isLabelled = includesName(
    snapshot.pull.labels,
    options.needsOperatorLabel ?? config.needsOperatorLabel,
  );
  if (isLabelled && snapshot.mergeable === false) kinds.push('MERGE_CONFLICT');
  const isAnswerOwed =
    operatorText.some(({ owner }) => owner === 'reviewer') ||
    threads.some((thread) => thread.unanswered.some((post) => post.role !== 'reviewer'));
  if (news.length > 0 || isAnswerOwed) kinds.push('REVIEW_COMMENTS');
  else if (isOverdue) kinds.push('REVIEW');
  return kinds;
}

/** The reviewer rereads the thread before it posts, so the executor's earlier words are no news to it. */
function isReadAlready(post: Post, lastPost: Post | undefined): boolean {
  return post.role === 'executor' && lastPost !== undefined && follows(lastPost, post);
}

/** Keyed as protocol 0.2 stored them. Unfinished runs are left out, so that a rerun counts again. */
function finishedChecks({ ci }: Assessment): Record<string, string> | null {
  if (ci.state === 'unknown') return null;
  const states = new Map<string, string[]>();
  for (const check of ci.checks.filter(({ state }) => state !== 'pending')) {
    states.set(keyOf(check), [...(states.get(keyOf(check)) ?? []), check.detail]);
  }
  return Object.fromEntries([...states].map(([key, details]) => [key, details.sort().join(',')]));
}

function keyOf({ source, workflow, name }: Check): string {
  return source === 'status' ? `status:${name}` : `check:${workflow}/${name}`;
}

function hasFinishedSince(before: WatchEntry['finished'], after: WatchEntry['finished']): boolean {
  return before !== null && Object.entries(after ?? {}).some(([key, state]) => before[key] !== state);
}
