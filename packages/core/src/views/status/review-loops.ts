import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { mayCheckOut } from '../../rules/protocol/trust.ts';
import { reviewBotsOf } from '../../rules/readiness/review-bots.ts';
import { hasBotLoop, recordedStatusOf } from '../../work/bot/leading.ts';
import type { Counts, Stage } from '../../work/bot/status.ts';

const STATES = {
  ask: 'waiting',
  wait: 'waiting',
  round: 'fixing',
  passed: 'passed',
  stalled: 'stalled',
  escalated: 'escalated',
  'not-reviewed': 'not-reviewed',
} as const satisfies Record<Stage['kind'], string>;

export interface ReviewLoopStatus extends Counts {
  number: number;
  title: string;
  url: string;
  state: (typeof STATES)[Stage['kind']];
  /** One sentence. Where `needsOperator` is set, it says for what. */
  reason: string;
  needsOperator: boolean;
  flags: string[];
}

/** The review loops of the open pull requests, lowest number first, from the forge alone. */
export async function listReviewLoops(
  forge: Forge,
  bot: ReviewBot,
  config: Config,
): Promise<ReviewLoopStatus[]> {
  const pulls = (await forge.openPulls()).filter((pull) => mayCheckOut(pull, config));
  const loops = pulls.map(async ({ number }) => {
    const threads = await forge.snapshot(number, 'threads');
    const snapshot =
      threads && hasBotLoop(readConversation(threads, config)) ? await forge.snapshot(number) : null;
    return (snapshot && reviewLoopOf(snapshot, bot, config, forge.now())) ?? [];
  });
  return (await Promise.all(loops)).flat();
}

function reviewLoopOf(
  snapshot: PullSnapshot,
  bot: ReviewBot,
  config: Config,
  now: number,
): ReviewLoopStatus | null {
  const conversation = readConversation(snapshot, config);
  const status = recordedStatusOf({ bot, snapshot, conversation, now, gaps: [] }, config);
  if (status === null) return null;
  const { stage, rounds, maxRounds, lastScore, sameScoreCount, flags } = status;
  const { number, title, url } = snapshot.pull;
  const state = STATES[stage.kind];
  // Under `run` a pass leads on to the reviewer.
  const needsOperator =
    state === 'passed' ? reviewBotsOf(config).length === 0 : state !== 'waiting' && state !== 'fixing';
  return {
    number,
    title,
    url,
    rounds,
    maxRounds,
    lastScore,
    sameScoreCount,
    state,
    reason: stage.reason,
    needsOperator,
    flags,
  };
}
