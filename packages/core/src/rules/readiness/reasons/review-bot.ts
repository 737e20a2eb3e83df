import type { Reason } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';
import { reviewBotsOf } from '../review-bots.ts';

export function reviewBotReasons(facts: Facts): Reason[] {
  return (facts.options.botReasons ?? unreadBot(facts)).map((reason) => ({ holds: 'review', ...reason }));
}

/** A caller that cannot read the block's review bots must not call the pull request ready without them. */
function unreadBot({ config, options }: Facts): Reason[] {
  const names = reviewBotsOf(config);
  if (names.length === 0 && options.approval !== 'bot') return [];
  const message = `what ${names.join(' or ') || 'the review bot'} says was not read`;
  return [{ code: 'bot-unread', message, owner: 'operator' }];
}
