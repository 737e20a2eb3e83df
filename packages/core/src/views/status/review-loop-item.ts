import { summarise } from '../../loops/issues/need.ts';
import type { OpenPull, Situation } from '../../loops/issues/situation.ts';
import { PERIOD } from '../../loops/pr-review/situation.ts';
import { type ReviewLoopStatus, reviewLoopOf } from '../../loops/pr-review/status.ts';
import { allLaunches, readLaunchLogs } from '../../work/launch-records.ts';
import { totalOfLaunches } from '../../work/limits.ts';
import { describeSubject, interruptionOf, type Standing } from './issue-item.ts';
import type { StatusItem } from './status.ts';

/** Where `pr review` stands on the subject's pull request. Null without such a loop, or when `run` leads it. */
export function reviewLoopItem(situation: Situation): StatusItem | null {
  const { desk, open, config, now, logs } = situation;
  const isRuns = allLaunches(logs).some(({ period }) => period !== PERIOD);
  const loop = open && desk.reviewBot && !isRuns && reviewLoopOf(open.snapshot, desk.reviewBot, config, now);
  if (!loop) return null;
  const launches = allLaunches(readLaunchLogs(open.conversation.timeline));
  return {
    loop: 'pr-review',
    ...describeSubject(situation),
    rounds: loop.rounds,
    maxRounds: loop.maxRounds,
    spend: totalOfLaunches(launches),
    ...(interruptionOf(situation, launches) ?? standingOf(situation, open, loop)),
  };
}

function standingOf({ desk, config }: Situation, { snapshot }: OpenPull, loop: ReviewLoopStatus): Standing {
  const { state, reason: message } = loop;
  if (state === 'waiting') return { state: 'waiting', turn: 'wait', message };
  if (state === 'fixing') return { state: 'waiting', turn: 'executor', message };
  if (state !== 'passed') return { state: 'stuck', turn: 'operator', message: `${state}: ${message}` };

  const { ready, turn, reasons } = desk.assess(snapshot, { kind: 'read', config }, { approval: 'bot' });
  if (ready)
    return {
      state: 'ready',
      turn: 'operator',
      message: `${message}; ready to merge`,
      beforeMerge: [],
      flags: loop.flags,
    };
  const held = `${message}, but ${summarise(reasons)}`;
  return turn === 'wait'
    ? { state: 'waiting', turn, message: held }
    : { state: 'stuck', turn: 'operator', message: held };
}
