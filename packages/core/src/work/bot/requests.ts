// With no verdict on the head: ask, wait, or give up. Each review costs money, so a head gets two requests at most.

import { deadlineAfter, type Moment, shortSha } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { BotReading, BotVerdict, ReviewBot } from '../../ports/review-bot.ts';
import type { Conversation } from '../../rules/protocol/conversation.ts';
import { isOperators } from '../../rules/protocol/post.ts';
import { headSince } from '../../rules/readiness/ci.ts';
import { SILENCE_MS } from './pace.ts';
import { entriesOf, type Recorded } from './record.ts';

const MAX_REQUESTS = 2;

export type Unreviewed =
  /** `since` is when the head came, which may yet start a review by itself. */
  | {
      kind: 'ask';
      bot: ReviewBot;
      reason: string;
      lastAskedAt: number | null;
      after: string | null;
      since: number;
    }
  | { kind: 'wait'; reason: string; until: number }
  | { kind: 'not-reviewed'; reason: string };

export interface BotFacts extends Moment {
  bot: ReviewBot;
  snapshot: PullSnapshot;
  conversation: Conversation;
}

interface Request {
  at: number;
  after: string | null;
}

/** Each of several bots has its own requests. Once one will give no verdict, asking the others is a waste. */
export function withoutVerdict(
  reading: Exclude<BotReading, BotVerdict>,
  facts: BotFacts,
  record: Recorded[],
): Unreviewed {
  const stages = (facts.bot.members ?? []).flatMap((bot) => {
    const own = bot.read(facts.snapshot);
    return own.kind === 'verdict' ? [] : unreviewedBy(own, { ...facts, bot }, record);
  });
  const first = (kind: Unreviewed['kind']): Unreviewed | undefined =>
    stages.find((stage) => stage.kind === kind);
  return first('not-reviewed') ?? first('ask') ?? first('wait') ?? unreviewedBy(reading, facts, record);
}

function unreviewedBy(
  reading: Exclude<BotReading, BotVerdict>,
  facts: BotFacts,
  record: Recorded[],
): Unreviewed {
  const { bot, snapshot, conversation, now, gaps } = facts;
  const head = shortSha(snapshot.pull.head);
  const since = headSince(snapshot, conversation);
  const requests = requestsFor(facts, record);
  const last = requests.at(-1);
  const giveUp = (why: string): Unreviewed => ({ kind: 'not-reviewed', reason: `${bot.name} ${why}` });
  const waitFrom = (start: number, why: string): Unreviewed | null => {
    const until = deadlineAfter(start, SILENCE_MS, gaps);
    return now < until ? { kind: 'wait', reason: `${bot.name} ${why}`, until } : null;
  };
  const askedAgainAfter = (refusedAt: number): Unreviewed | null =>
    last && last.at > refusedAt ? waitFrom(last.at, `was asked again to review ${head}`) : null;
  const ask = (why: string, after: string | null): Unreviewed => {
    const pause = entriesOf(record, 'no-credit').findLast((entry) => entry.head === snapshot.pull.head);
    if (pause && now < pause.until) return giveUp(`is out of credit: ${pause.reason}`);
    return { kind: 'ask', bot, reason: `${bot.name} ${why}`, lastAskedAt: last?.at ?? null, after, since };
  };

  switch (reading.kind) {
    case 'skipped':
      return askedAgainAfter(reading.at) ?? giveUp(`skipped ${head}: ${reading.reason}`);
    case 'unreadable':
    case 'unknown':
      return giveUp(`has no verdict on ${head} that can be read: ${reading.reason}`);
    case 'running':
      return (
        waitFrom(reading.since ?? last?.at ?? since, `is reviewing ${head}`) ??
        giveUp(`has not finished its review of ${head} in half an hour`)
      );
    case 'out-of-credit':
      return askedAgainAfter(reading.at) ?? giveUp(`is out of credit: ${reading.reason}`);
    case 'error': {
      const isRetried = last && (last.at > reading.at || `${reading.id}-`.startsWith(`${last.after}-`));
      const waiting = isRetried && waitFrom(last.at, `failed on ${head}, and was asked again`);
      if (waiting) return waiting;
      const isSpent = requests.length >= MAX_REQUESTS || requests.some(({ after }) => after !== null);
      return isSpent
        ? giveUp(`failed to review ${head}, and asking again did not help`)
        : ask(`failed to review ${head}`, reading.id);
    }
    case 'no-verdict': {
      const why = `has no verdict on ${head} (${reading.reason})`;
      // The check run can end a moment before the summary is edited, and that review is paid for.
      const lastSign = Math.max(last?.at ?? 0, reading.finishedAt ?? 0);
      const waiting = lastSign > 0 && waitFrom(lastSign, why);
      if (waiting) return waiting;
      return requests.length < MAX_REQUESTS
        ? ask(why, null)
        : giveUp(`${why}, and has left ${requests.length} requests unanswered`);
    }
  }
}

/** Ours for this head, and those that the operator has made since it came. */
function requestsFor({ bot, snapshot, conversation }: BotFacts, record: Recorded[]): Request[] {
  const { pull, headArrivedAt, comments, reviews } = snapshot;
  const ours = entriesOf(record, 'request').filter(
    ({ head, post }) => head === pull.head && post.text.includes(bot.trigger),
  );
  // Times are whole seconds. One made in the second of the push may be for the head before, if that was reviewed.
  const hasSpoken = [...comments, ...reviews].some(({ author }) => bot.isAuthor(author));
  const isLater = (at: number): boolean =>
    headArrivedAt !== null && (hasSpoken ? at > headArrivedAt : at >= headArrivedAt);
  const operators = conversation.timeline.filter(
    (post) =>
      post.place === 'comment' && isOperators(post) && isLater(post.createdAt) && bot.isTrigger(post.text),
  );
  return [
    ...ours.map(({ post, after }) => ({ at: post.createdAt, after })),
    ...operators.map(({ createdAt }) => ({ at: createdAt, after: null })),
  ].sort((left, right) => left.at - right.at);
}
