import type { Moment, Reason } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { BotFinding, ReviewBot } from '../../ports/review-bot.ts';
import type { ConfigReading } from '../../rules/config/config.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { reviewBotsOf } from '../../rules/readiness/review-bots.ts';
import { type BotStatus, botStatusOf, isBlocking } from './status.ts';
import { nameFindings } from './wording.ts';

/** What `review-bot` adds to readiness. A block that cannot be read withholds it anyway. */
export function botReasonsFor(
  bot: ReviewBot,
  snapshot: PullSnapshot,
  reading: ConfigReading,
  moment: Moment,
): Reason[] {
  if (!('config' in reading) || reviewBotsOf(reading.config).length === 0 || snapshot.pull.state !== 'open')
    return [];
  const { config } = reading;
  const conversation = readConversation(snapshot, config);
  return reasonsOf(botStatusOf({ bot, snapshot, conversation, ...moment }, { config }), isBlocking);
}

/** A stall holds nothing back by itself: only the findings that are left and that `matter` do. */
export function reasonsOf(
  { stage, left, escalations }: BotStatus,
  matter: (finding: BotFinding) => boolean,
): Reason[] {
  const message = stage.reason;
  if (escalations.some(({ dismissedBy }) => dismissedBy))
    return [
      { code: 'bot-reply-open', message: "the operator's dismissal is not recorded yet", owner: 'executor' },
    ];
  switch (stage.kind) {
    case 'ask':
      return [{ code: 'bot-not-asked', message, owner: 'executor' }];
    case 'wait':
      return [{ code: 'bot-pending', message, owner: 'wait', until: stage.until }];
    case 'not-reviewed':
      return [{ code: 'bot-not-reviewed', message, owner: 'operator' }];
    case 'round':
      return [
        { code: stage.answers.length > 0 ? 'bot-reply-open' : 'bot-findings', message, owner: 'executor' },
      ];
    case 'escalated':
      return [{ code: 'bot-escalated', message, owner: 'operator' }];
    case 'stalled': {
      const surviving = left.filter(matter);
      if (surviving.length === 0) return [];
      return [
        {
          code: 'bot-finding-survives',
          message: `${message}, with ${nameFindings(surviving)} left`,
          owner: 'operator',
        },
      ];
    }
    case 'passed':
      return [];
  }
}

/** Whether the executor's turn is for the bot alone. Anything else goes first, since its push needs a new review. */
export function isBotsTurn(executors: readonly Reason[]): boolean {
  const bots = executors.find(({ code }) => code.startsWith('bot-'));
  const isCovered = ({ code }: Reason): boolean =>
    code === 'operator-text-open' && bots?.code === 'bot-reply-open';
  return bots !== undefined && executors.every((reason) => reason === bots || isCovered(reason));
}
