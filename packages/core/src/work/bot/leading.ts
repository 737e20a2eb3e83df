// A pull request that `pr review` works on and `run` does not has no reviewer but the bot.

import { type Reason, whoseTurn } from '../../model/reason.ts';
import type { Config } from '../../rules/config/config.ts';
import { readClaims } from '../../rules/protocol/claims.ts';
import { type Conversation, verdictsOf } from '../../rules/protocol/conversation.ts';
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

/** The same, while the job has no claim, no reviewer's verdict and no turn of `run`. */
export function leadingStatusOf(facts: BotFacts, config: Config): BotStatus | null {
  const { snapshot, conversation } = facts;
  const isRuns =
    allLaunches(readLaunchLogs(conversation.timeline)).some(({ period }) => period !== REVIEW_PERIOD) ||
    verdictsOf(conversation.timeline, 'reviewer').length > 0 ||
    readClaims(snapshot.linkedIssue?.comments ?? [], config).length > 0;
  return isRuns ? null : recordedStatusOf(facts, config);
}

/** Readiness with the bot's pass as the approval. Null where the block has that pass lead on to QA or the reviewer. */
export function assessUnderPrReview(
  { snapshot, now, gaps }: BotFacts,
  status: BotStatus,
  config: Config,
): Assessment | null {
  if (reviewBotsOf(config).length > 0 || config.qaGate) return null;
  const { kind, reason } = status.stage;
  const botReasons: Reason[] =
    kind === 'stalled'
      ? [{ code: 'bot-finding-survives', message: reason, owner: 'operator' }]
      : reasonsOf(status, isBlocking);
  const assessment = assess(snapshot, { kind: 'read', config }, now, { botReasons, approval: 'bot', gaps });
  // That loop answers nothing but the bot, so no agent is coming for the rest.
  const reasons = assessment.reasons.map(
    (each): Reason =>
      each.owner === 'wait' || each.code.startsWith('bot-') ? each : { ...each, owner: 'operator' },
  );
  return { ...assessment, reasons, turn: whoseTurn(reasons) };
}
