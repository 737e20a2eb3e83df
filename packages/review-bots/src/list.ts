import {
  type Config,
  combineBots,
  type ReviewBot,
  type ReviewBotName,
  reviewBotsOf,
} from '@agent-loop/core/internal';
import { greptileBot } from '@agent-loop/greptile';
import { bugbot } from './bots/bugbot.ts';
import { coderabbit } from './bots/coderabbit.ts';
import { codex } from './bots/codex.ts';
import { copilot } from './bots/copilot.ts';
import { botFrom } from './reading.ts';

/** By the name that `review-bot` takes. */
export const REVIEW_BOTS: Record<ReviewBotName, ReviewBot> = {
  greptile: greptileBot,
  coderabbit: botFrom(coderabbit),
  copilot: botFrom(copilot),
  codex: botFrom(codex),
  bugbot: botFrom(bugbot),
};

/** The block's bots as one. `pr review` works with Greptile where the block names none. */
export function botFor(config: Config): ReviewBot {
  const [first = greptileBot, ...others] = reviewBotsOf(config).map((name) => REVIEW_BOTS[name]);
  return combineBots(first, ...others);
}

/** For a post that must be judged before the block has been read. */
export const ANY_BOT: Pick<ReviewBot, 'name' | 'isAuthor'> = {
  name: 'the review bots',
  isAuthor: (author) => Object.values(REVIEW_BOTS).some((bot) => bot.isAuthor(author)),
};
