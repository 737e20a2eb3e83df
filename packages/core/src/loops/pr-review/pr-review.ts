import { say } from '../../engine/effects.ts';
import { type Act, act, type Loop } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { describeBudget, describeDuration } from '../../rules/config/quantities.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { mayCheckOut } from '../../rules/readiness/assess.ts';
import { counted } from '../../rules/text/counted.ts';
import { charged } from '../../work/lease.ts';
import { end, handOver, type Next, type PrReviewReport, waitWithin } from './ending.ts';
import { endRound, type Rounds } from './journal.ts';
import { afterMerge, conclude } from './merging.ts';
import { entriesOf } from './record.ts';
import { REVIEW_STATE_FILE } from './review-state.ts';
import { liftAct, nextRoundsStep, type RoundsStep, tidyRounds } from './rounds.ts';
import {
  BLANK,
  FORMAT,
  type Journal,
  type PrReviewRequest,
  readSituation,
  type Situation,
} from './situation.ts';
import { needsRules, recordPost } from './table.ts';
import { acceptResult } from './turns.ts';

export type { PrReviewReport, PrReviewRequest };

/** Takes one pull request through a review bot: rounds of triage and fixes, then the operator or a merge. */
export function createPrReview(
  request: PrReviewRequest,
): Loop<Situation, Journal, PrReviewReport, ForgePorts> {
  return {
    key: ['pr-review', request.repository.name.toLowerCase(), request.runner.id, String(request.number)],
    format: FORMAT,
    blank: BLANK,
    read: (ports, journal) => readSituation(ports, request, journal),
    stillServes: (situation, { rounds, merging }) =>
      merging === null && (situation.rules !== null || !needsRules(rounds)),
    decide(situation, journal, now) {
      const step = decide(situation, journal);
      // Deadlines are worked out by the forge's clock, and the driver sleeps by ours.
      return step.kind === 'wait' && step.until !== null
        ? { ...step, until: step.until + now - situation.now }
        : step;
    },
    accept(journal, brief, result) {
      const accepted = acceptResult(journal.rounds, brief, result);
      return 'problem' in accepted ? accepted : { journal: { ...journal, rounds: accepted.journal } };
    },
    charge: (journal, { spend, counts }) => ({
      ...journal,
      rounds: { ...journal.rounds, launches: charged(journal.rounds.launches, spend, counts) },
    }),
  };
}

function decide(situation: Situation, journal: Journal): Next {
  const { snapshot, request, standing } = situation;
  const { rounds } = journal;
  if (journal.startId !== request.startId) return begin(situation, journal);
  const tidying = tidyRounds(rounds, situation.books);
  if (tidying) return lift(tidying, journal);

  const halt = reasonToHalt(situation);
  if (halt !== null && rounds.round) return lift(endRound(rounds, rounds.round), journal);
  if (snapshot.pull.state === 'merged') return afterMerge(situation, journal);
  if (halt !== null) return end(situation, 'stopped', halt);
  if (journal.refusal !== null && standing.stage.kind === 'round')
    return handOver(situation, journal, 'stopped', journal.refusal);

  const step = pickUpSavedCounts(situation, rounds) ?? nextRoundsStep(situation, rounds);
  if (step) return follow(situation, journal, step);
  const { stage } = standing;
  if (stage.kind === 'passed' || stage.kind === 'stalled') return conclude(situation, journal, stage.kind);
  if (stage.kind === 'wait') return awaitReview(situation, journal, stage.reason, stage.until);
  return handOver(
    situation,
    journal,
    stage.kind === 'escalated' ? 'escalated' : 'not-reviewed',
    stage.reason,
  );
}

function lift(step: Act<Rounds>, journal: Journal): Act<Journal> {
  return liftAct(step, (rounds) => ({ ...journal, rounds }));
}

function begin({ request }: Situation, journal: Journal): Act<Journal> {
  const merging = journal.merging?.isTold ? null : journal.merging;
  return act([], { ...BLANK, rounds: journal.rounds, startId: request.startId, merging });
}

function reasonToHalt({ snapshot: { pull, linkedIssue }, config, request }: Situation): string | null {
  if (pull.state !== 'open') return 'the pull request is closed';
  if (!mayCheckOut(pull, config))
    return `the pull request is from ${pull.isFork ? 'a fork' : 'an untrusted author'}, so it is never checked out, run or merged`;
  const parked = [pull, linkedIssue?.issue].find(
    (item) => item && includesName(item.labels, config.blockedLabel),
  );
  if (parked) return `#${parked.number} has the ${config.blockedLabel} label`;
  return request.isReleasing ? 'the operator said stop' : null;
}

/** The file's counts go onto the pull request, once, so that they hold on every machine. */
function pickUpSavedCounts(situation: Situation, rounds: Rounds): Act<Rounds> | null {
  const { request, standing, snapshot } = situation;
  const { saved } = request;
  const isNews =
    saved !== null &&
    (saved.rounds > standing.rounds || entriesOf(standing.record, 'import').length + standing.rounds === 0);
  if (!isNews || rounds.round) return null;
  const text = `Picked up ${counted(saved.rounds, 'earlier round')} from ${REVIEW_STATE_FILE}.`;
  const table = {
    ...situation,
    standing: { ...standing, maxRounds: saved.maxRounds ?? situation.config.maxRounds },
  };
  const entry = {
    type: 'import' as const,
    rounds: saved.rounds,
    score: saved.lastScore,
    sameScoreCount: saved.sameScoreCount,
  };
  const post = recordPost(
    table,
    `[executor] ${text}`,
    { id: `bot-import-${saved.rounds}`, kind: 'notice' },
    entry,
  );
  return act([post, say('picked-up', text, snapshot.pull.number)], rounds);
}

function follow(situation: Situation, journal: Journal, step: RoundsStep): Next {
  const { snapshot, config } = situation;
  const { number, labels, head } = snapshot.pull;
  const { rounds } = journal;
  switch (step.kind) {
    case 'act': {
      const label = config.needsOperatorLabel;
      const isTakingUp = step.work?.stage === 'start' && rounds.round === null && includesName(labels, label);
      const lifted = lift(step, journal);
      return isTakingUp
        ? { ...lifted, effects: [{ type: 'remove-label', number, label }, ...lifted.effects] }
        : lifted;
    }
    case 'turn':
      return step;
    case 'wait':
      return awaitReview(situation, journal, step.reason, step.until);
    case 'rival':
      return end(
        situation,
        'held',
        `another loop holds #${number} until ${new Date(step.until).toISOString()} at the latest`,
      );
    case 'over-budget':
      return handOver(
        situation,
        journal,
        'stopped',
        `issue-budget (${describeBudget(config.issueBudget)}) is used up`,
      );
    case 'head-missing': {
      const refusal = `${shortSha(head)} cannot be fetched from this clone's origin`;
      return rounds.round
        ? lift(endRound(rounds, rounds.round), { ...journal, refusal })
        : end(situation, 'stopped', refusal);
    }
  }
}

function awaitReview(situation: Situation, journal: Journal, reason: string, until: number | null): Next {
  const timeout = describeDuration(situation.request.timeoutMs);
  return (
    waitWithin(situation, journal, 'review', reason, until) ??
    handOver(situation, journal, 'not-reviewed', `${reason}, and --timeout (${timeout}) has passed`)
  );
}
