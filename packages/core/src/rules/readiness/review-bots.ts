import type { ReviewBotName } from '../../model/products.ts';
import type { BotReading, ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../config/config.ts';

/** The names in `review-bot`. */
export function reviewBotsOf({ reviewBot, reviewBots = [] }: Config): ReviewBotName[] {
  return reviewBot === null ? reviewBots : [reviewBot, ...reviewBots];
}

/** Several bots as one reviewer, so that their findings get one triage and one fix. Each is asked by itself. */
export function combineBots(first: ReviewBot, ...others: ReviewBot[]): ReviewBot {
  if (others.length === 0) return first;
  const members = [first, ...others];
  return {
    name: members.map(({ name }) => name).join(' + '),
    trigger: members.map(({ trigger }) => trigger).join('\n'),
    members,
    isTrigger: (text) => members.some((bot) => bot.isTrigger(text)),
    isAuthor: (author) => members.some((bot) => bot.isAuthor(author)),
    ownsCheck: (check) => members.some((bot) => bot.ownsCheck(check)),
    read: (snapshot) => members.map((bot) => withName(bot, bot.read(snapshot))).reduce(joined),
  };
}

/** Lack of credit is remembered for the repository, and must say whose it is. */
function withName({ name }: ReviewBot, reading: BotReading): BotReading {
  return reading.kind === 'out-of-credit' ? { ...reading, reason: `${name}: ${reading.reason}` } : reading;
}

/** There is a verdict once each bot has given its own. */
function joined(left: BotReading, right: BotReading): BotReading {
  if (left.kind !== 'verdict') return right.kind === 'out-of-credit' ? right : left;
  if (right.kind !== 'verdict') return right;
  const scores = [left.score, right.score].filter((score) => score !== null);
  return {
    ...left,
    score: scores.length > 0 ? Math.min(...scores) : null,
    findings: [...left.findings, ...right.findings],
    summary: left.summary || right.summary,
    at: Math.max(left.at, right.at),
    mayGrow: left.mayGrow || right.mayGrow,
  };
}
