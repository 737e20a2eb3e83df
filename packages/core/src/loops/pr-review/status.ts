import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { mayCheckOut } from '../../rules/readiness/assess.ts';
import { readLaunchLogs } from '../../work/launch-records.ts';
import { readRecord } from './record.ts';
import { type Counts, type Stage, standingOf } from './standing.ts';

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
    const snapshot = threads && hasLoop(threads, config) ? await forge.snapshot(number) : null;
    return (snapshot && reviewLoopOf(snapshot, bot, config, forge.now())) ?? [];
  });
  return (await Promise.all(loops)).flat();
}

/** The same for a caller that has the snapshot. Null when no loop has been at work on it. */
export function reviewLoopOf(
  snapshot: PullSnapshot,
  bot: ReviewBot,
  config: Config,
  now: number,
): ReviewLoopStatus | null {
  if (!hasLoop(snapshot, config)) return null;
  const conversation = readConversation(snapshot, config);
  const rules = { config, maxRounds: readRecord(conversation).at(-1)?.maxRounds };
  const { stage, rounds, maxRounds, lastScore, sameScoreCount, flags } = standingOf(
    { bot, snapshot, conversation, now, gaps: [] },
    rules,
  );
  const { number, title, url } = snapshot.pull;
  const state = STATES[stage.kind];
  // Under `run` a pass leads on to the reviewer.
  const needsOperator =
    state === 'passed' ? config.reviewBot === null : state !== 'waiting' && state !== 'fixing';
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

function hasLoop(snapshot: PullSnapshot, config: Config): boolean {
  const conversation = readConversation(snapshot, config);
  const launches = readLaunchLogs(conversation.timeline).flatMap((log) => log.launches);
  return readRecord(conversation).length > 0 || launches.some(({ task }) => task === 'triage');
}
