// A pull request that `pr review` works on and `run` does not has no reviewer but the bot.

import { type Moment, type Reason, whoseTurn } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config, ConfigReading } from '../../rules/config/config.ts';
import { type Conversation, readConversation } from '../../rules/protocol/conversation.ts';
import { mayCheckOut } from '../../rules/protocol/trust.ts';
import { type Assessment, assess } from '../../rules/readiness/assess.ts';
import { reviewBotsOf } from '../../rules/readiness/review-bots.ts';
import { REVIEW_PERIOD } from '../job.ts';
import { allLaunches, readLaunchLogs } from '../launch-records.ts';
import { reasonsOf } from './reasons.ts';
import { readRecord } from './record.ts';
import type { BotFacts } from './requests.ts';
import { type BotStatus, botStatusOf, isBlocking } from './status.ts';

/** Where the bot's rounds stand, by the limit that they last had. Null when no loop has been at work on it. */
export function recordedStatusOf(facts: BotFacts, config: Config): BotStatus | null {
  return hasBotLoop(facts.conversation)
    ? botStatusOf(facts, { config, maxRounds: readRecord(facts.conversation).at(-1)?.maxRounds })
    : null;
}

export function hasBotLoop(conversation: Conversation): boolean {
  const launches = allLaunches(readLaunchLogs(conversation.timeline));
  return readRecord(conversation).length > 0 || launches.some(({ task }) => task === 'triage');
}

/** The same, while `run` has taken no turn on the job. */
export function leadingStatusOf(facts: BotFacts, config: Config): BotStatus | null {
  const isRuns = allLaunches(readLaunchLogs(facts.conversation.timeline)).some(
    ({ period }) => period !== REVIEW_PERIOD,
  );
  const { pull } = facts.snapshot;
  return isRuns || pull.state !== 'open' || !mayCheckOut(pull, config)
    ? null
    : recordedStatusOf(facts, config);
}

/**
 * Readiness as `status` and `explain` show it where the bot's pass is the approval: `pr review` leads the pull
 * request, and the block names no `review-bot`, whose pass would lead on to the reviewer. Null anywhere else.
 */
export function assessUnderPrReview(
  bot: ReviewBot,
  snapshot: PullSnapshot,
  reading: ConfigReading,
  moment: Moment,
): Assessment | null {
  if (!('config' in reading) || reviewBotsOf(reading.config).length > 0) return null;
  const conversation = readConversation(snapshot, reading.config);
  const status = leadingStatusOf({ bot, snapshot, conversation, ...moment }, reading.config);
  if (status === null) return null;
  const { kind, reason } = status.stage;
  const botReasons: Reason[] =
    kind === 'stalled'
      ? [{ code: 'bot-finding-survives', message: reason, owner: 'operator' }]
      : reasonsOf(status, isBlocking);
  const assessment = assess(snapshot, reading, moment.now, {
    botReasons,
    approval: 'bot',
    gaps: moment.gaps,
  });
  // That loop answers nothing but the bot, so no agent is coming for the rest.
  const reasons = assessment.reasons.map(
    (each): Reason =>
      each.owner === 'wait' || each.code.startsWith('bot-') ? each : { ...each, owner: 'operator' },
  );
  return { ...assessment, reasons, turn: whoseTurn(reasons) };
}
