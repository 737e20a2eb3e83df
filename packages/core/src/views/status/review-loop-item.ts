import { whoseTurn } from '../../model/reason.ts';
import type { Readiness } from '../../rules/readiness/assess.ts';
import { assessUnderPrReview, leadingStatusOf } from '../../work/bot/leading.ts';
import type { BotStatus } from '../../work/bot/status.ts';
import type { Job } from '../../work/job.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { totalOfLaunches } from '../../work/limits.ts';
import { summarise } from '../../work/summarise.ts';
import { describeJob, type ItemState, interruptionOf } from './issue-item.ts';
import type { StatusItem } from './status.ts';

/** Where `pr review` stands on the job's pull request. Null without such a loop, or when `run` leads it. */
export function reviewLoopItem(job: Job): StatusItem | null {
  const { run, open, config, now } = job;
  if (!open || !run.reviewBot) return null;
  const { snapshot, conversation } = open;
  const moment = { now, gaps: [] };
  const status = leadingStatusOf({ bot: run.reviewBot(config), snapshot, conversation, ...moment }, config);
  if (status === null) return null;
  const readiness =
    assessUnderPrReview(run.reviewBot(config), snapshot, { kind: 'read', config }, moment) ?? open;
  return {
    loop: 'pr-review',
    ...describeJob(job),
    rounds: status.rounds,
    maxRounds: status.maxRounds,
    spend: totalOfLaunches(allLaunches(job.lease.logs)),
    ...(interruptionOf(job) ?? stateOf(readiness, status)),
  };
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
