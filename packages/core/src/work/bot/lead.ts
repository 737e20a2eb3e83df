import { whoseTurn } from '../../model/reason.ts';
import type { Assessment } from '../../rules/readiness/assess.ts';
import { type Job, threadOf } from '../job.ts';
import type { Need } from '../need.ts';
import { summarise } from '../summarise.ts';
import { assessUnderPrReview, leadingStatusOf } from './leading.ts';
import { isBotsTurn } from './reasons.ts';
import type { BotStatus } from './status.ts';

export interface Lead {
  status: BotStatus;
  readiness: Assessment;
  /** Null where the next turn is one of `run`'s. */
  need: Need | null;
}

/** Where `pr review` stands on the job. Null without such a loop, or once the job is `run`'s. */
export function leadOf(job: Job): Lead | null {
  const { run, ref, open, config, now } = job;
  if (!open || !run.reviewBot || ref.isGiven) return null;
  const { snapshot, conversation } = open;
  const facts = { bot: run.reviewBot(config), snapshot, conversation, now, gaps: [] };
  const status = leadingStatusOf(facts, config);
  if (status === null) return null;
  const alone = assessUnderPrReview(facts, status, config);
  const readiness = alone ?? open;
  const on = whoseTurn(readiness.reasons);
  const isLeft = alone || (on === 'executor' && isBotsTurn(open.reasons.filter(({ owner }) => owner === on)));
  const state = readiness.ready ? 'ready for the operator to merge' : summarise(readiness.reasons);
  const reason = `${state}; \`pr review\` has it, and \`agent-loop run ${threadOf(job)}\` takes it over`;
  const need: Need = { kind: 'wait', on, reason, until: null, isLeftToPrReview: true };
  return { status, readiness, need: isLeft ? need : null };
}
