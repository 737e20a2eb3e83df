// The executor's work with the bot: requests and rounds. `pr review` and `run` both do it through this.

import { say } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { EMPTY_LEDGER, recordReview } from '../../rules/findings/ledger.ts';
import { findHindrance } from '../hold-lease.ts';
import type { Journal } from '../journal.ts';
import { DELIVERY } from '../shipment.ts';
import type { Move } from '../step.ts';
import { startTurn } from '../turn.ts';
import { newTurn, type Round } from '../turn-state.ts';
import { requestReview } from './ask.ts';
import { claimKeyOf } from './record.ts';
import { type BotReview, type ReviewedJob, recordPost } from './review.ts';
import type { Stage } from './status.ts';
import { describeFinding } from './wording.ts';

/** Null when the bot's status leaves the executor nothing to do. */
export function nextBotMove(job: ReviewedJob, journal: Journal): Move | null {
  const { stage } = job.review.status;
  const dismissal = recordDismissal(job.review, journal);
  if (dismissal) return dismissal;
  if (stage.kind === 'ask') return requestReview(job.review, journal, stage);
  return stage.kind === 'round' ? startRound(job, journal, stage) : null;
}

function recordDismissal(review: BotReview, journal: Journal): Act<Journal> | null {
  const { escalations } = review.status;
  const by = escalations.find(({ dismissedBy }) => dismissedBy)?.dismissedBy;
  if (!by) return null;
  const findings = escalations
    .filter(({ dismissedBy }) => dismissedBy?.key === by.key)
    .map(({ finding }) => finding);
  const decisions = findings.map(({ id, claim }) => ({ id, claim, outcome: 'dismissed' as const }));
  const text = [
    '[executor] Dismissed by the operator:',
    ...findings.map((finding) => `- ${describeFinding(finding)}`),
  ];
  const marker = { id: `bot-dismissal-${by.key}`, kind: 'summary', answers: [by.key] };
  return act(
    [recordPost(review, text.join('\n'), marker, { type: 'dismissal', decisions })],
    journal,
    DELIVERY,
  );
}

function startRound(job: ReviewedJob, journal: Journal, stage: Extract<Stage, { kind: 'round' }>): Move {
  const { snapshot, status } = job.review;
  const { pull, branchHead } = snapshot;
  if (branchHead !== null && branchHead !== pull.head)
    return {
      kind: 'wait',
      reason: `the branch has moved on to ${shortSha(branchHead)}`,
      until: null,
      isBusy: false,
      watch: 'closely',
    };
  const hindrance = findHindrance(job, { role: 'executor', task: 'triage' });
  if (hindrance) return hindrance;

  const number = status.rounds + 1;
  const ledger = recordReview(
    journal.past.head === pull.head ? journal.past.ledger : EMPTY_LEDGER,
    stage.findings,
  );
  // What the operator has answered is triaged again, with the answer.
  const entries = ledger.entries.map((entry) =>
    entry.review === ledger.reviews && stage.answers.length > 0 ? { ...entry, ruling: null } : entry,
  );
  const round: Round = {
    number,
    score: status.lastScore,
    sameScoreCount: status.sameScoreCount,
    findings: stage.findings.map((finding) => ({ ...finding, claim: claimKeyOf(finding) })),
    ledger: { ...ledger, entries },
    ledgerAfter: null,
    files: [],
    fixes: [],
    summary: '',
    problem: null,
    question: null,
  };
  const progress = say('round', `round ${number} of ${status.maxRounds}: ${stage.reason}`, pull.number);
  const turn = newTurn(job, 'executor', 'round', `bot-${pull.number}-round-${number}`);
  const scratch = [{ name: turn.id, leftovers: 'keep' as const }];
  return startTurn(journal, { ...turn, round, answers: stage.answers, scratch }, [progress]);
}
