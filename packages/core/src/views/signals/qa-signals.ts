import { isOperators } from '../../rules/protocol/post.ts';
import type { WatchedPull } from './reviewer-signals.ts';
import { seenAll, unseen } from './seen.ts';
import { type PullSignals, reminderAt, type WatchEntry } from './watch-cursor.ts';

export function qaSignals(
  { snapshot, assessment, now }: WatchedPull,
  before: WatchEntry | undefined,
): PullSignals {
  const { timeline, operatorText } = assessment.conversation;
  const heard = timeline.filter((post) => post.place === 'comment' && isOperators(post));
  const entry: WatchEntry = { head: snapshot.pull.head, seen: seenAll(heard), toldAt: now, finished: null };
  if (before?.head !== entry.head) {
    const kind = snapshot.mergeable === false ? 'MERGE_CONFLICT' : 'QA_READY';
    return { kinds: [kind], entry, hasNews: true, recheckAt: reminderAt(entry, now) };
  }

  const hasNews = unseen(heard, before.seen).length > 0;
  const after = hasNews ? entry : { ...entry, toldAt: before.toldAt };
  const recheckAt = reminderAt(after, now);
  const isVoid = timeline.findLast((post) => post.role === 'qa' && post.place === 'comment')?.kind === 'void';
  const isOwed =
    isVoid ||
    operatorText.some(({ owner }) => owner === 'qa') ||
    (assessment.turn === 'qa' && recheckAt === null);
  return { kinds: hasNews || isOwed ? ['QA_READY'] : [], entry: after, hasNews, recheckAt };
}
