import { whoseTurn } from '../../model/reason.ts';
import type { Readiness } from '../../rules/readiness/assess.ts';
import type { Lead } from '../../work/bot/lead.ts';
import type { BotStatus } from '../../work/bot/status.ts';
import type { Job } from '../../work/job.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { totalOfLaunches } from '../../work/limits.ts';
import type { Need } from '../../work/need.ts';
import { summarise } from '../../work/summarise.ts';
import { describeJob, type ItemState, interruptionOf, issueItem } from './issue-item.ts';
import type { StatusItem } from './status.ts';

/** The item of a job that `pr review` leads. Where the next turn is `run`'s, its state is as in any job. */
export function reviewLoopItem(job: Job, need: Need, { status, readiness }: Lead): StatusItem | null {
  const isLeft = need.kind === 'wait' && need.isLeftToPrReview;
  const state = interruptionOf(job) ?? (isLeft ? stateOf(readiness, status) : issueItem(job, need));
  return (
    state && {
      ...describeJob(job),
      ...state,
      loop: 'pr-review',
      rounds: status.rounds,
      maxRounds: status.maxRounds,
      spend: totalOfLaunches(allLaunches(job.lease.logs)),
    }
  );
}

function stateOf({ ready, reasons }: Readiness, { stage, flags }: BotStatus): ItemState {
  const turn = whoseTurn(reasons);
  if (ready)
    return { state: 'ready', turn, message: `${stage.reason}; ready to merge`, beforeMerge: [], flags };
  const state = turn === 'operator' ? 'stuck' : 'waiting';
  if (stage.kind === 'passed') return { state, turn, message: `${stage.reason}, but ${summarise(reasons)}` };
  const hasEnded = ['stalled', 'escalated', 'not-reviewed'].includes(stage.kind);
  return { state, turn, message: hasEnded ? `${stage.kind}: ${stage.reason}` : stage.reason };
}
