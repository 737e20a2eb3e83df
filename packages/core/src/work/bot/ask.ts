import { type Effect, say } from '../../engine/effects.ts';
import { act } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import type { Journal } from '../journal.ts';
import { DELIVERY } from '../shipment.ts';
import type { Move } from '../step.ts';
import type { Unreviewed } from './requests.ts';
import { type BotReview, recordPost } from './review.ts';

export function requestReview(
  review: BotReview,
  journal: Journal,
  stage: Extract<Unreviewed, { kind: 'ask' }>,
): Move {
  const { bot } = stage;
  const { snapshot, now, patienceMs, noCredit } = review;
  const { number, head } = snapshot.pull;
  const until = stage.since + patienceMs;
  if (stage.lastAskedAt === null && stage.after === null && now < until) {
    const reason = `${shortSha(head)} is new, and may start a review by itself`;
    return { kind: 'wait', reason, until, isBusy: true, watch: 'closely' };
  }
  if (noCredit) {
    const text = `[executor] ${review.bot.name} is out of credit on this repository (${noCredit.reason}), so it was not asked to review ${shortSha(head)}.`;
    const marker = { id: `bot-no-credit-${head}-${noCredit.until}`, kind: 'notice' };
    return act([recordPost(review, text, marker, { type: 'no-credit', ...noCredit })], journal, DELIVERY);
  }
  const which = bot === review.bot ? '' : `-${bot.name}`;
  const marker = { id: `bot-request-${head}-${stage.lastAskedAt ?? 'first'}${which}`, kind: 'notice' };
  const asking: Effect[] = bot.reviewer ? [{ type: 'request-review', number, login: bot.reviewer }] : [];
  return act(
    [
      ...asking,
      recordPost(review, bot.trigger, marker, { type: 'request', after: stage.after }),
      say('review-requested', `${stage.reason}; asked for a review`, number),
    ],
    journal,
    DELIVERY,
  );
}
