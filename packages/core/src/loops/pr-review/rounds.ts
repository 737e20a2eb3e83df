// The executor's work with the bot: requests and rounds. `pr review` and `run` both do it through this.

import { say } from '../../engine/effects.ts';
import { type Act, act, type Turn, type Wait, type Work } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { EMPTY_LEDGER, recordReview } from '../../rules/findings/ledger.ts';
import { NEW_CHECKOUT } from '../../work/checkout.ts';
import { type LogPlace, nextLogWrite } from '../../work/launch-records.ts';
import { findRival } from '../../work/lease.ts';
import { isIssueBudgetUsedUp } from '../../work/limits.ts';
import type { Round, Rounds } from './journal.ts';
import { claimKeyOf, roundId } from './record.ts';
import { advanceRound, type Hindrance } from './round.ts';
import type { Stage } from './standing.ts';
import { recordPost, type Table } from './table.ts';
import { describeFinding } from './wording.ts';

const POSTING: Work = { role: 'executor', stage: 'finish' };

/** A wait's `until` is by the forge's clock. */
export type RoundsStep = Act<Rounds> | Turn | Wait | Hindrance;

/** Brings the launch records up to date and clears worktrees away, before anything is decided. */
export function tidyRounds(rounds: Rounds, place: LogPlace): Act<Rounds> | null {
  const write = nextLogWrite(rounds.launches, place);
  if (write) return act([write], rounds);
  if (rounds.round !== null || rounds.launches.length + rounds.spent.length === 0) return null;
  return act(
    rounds.spent.map((name) => ({ type: 'remove', request: { name, leftovers: 'keep' } })),
    { ...rounds, launches: [], spent: [] },
  );
}

/** Null when the standing leaves the executor nothing to do. */
export function nextRoundsStep(table: Table, rounds: Rounds): RoundsStep | null {
  if (rounds.round) return advanceRound(table, rounds, rounds.round);
  const { stage } = table.standing;
  const dismissal = recordDismissal(table, rounds);
  if (dismissal) return dismissal;
  if (stage.kind === 'ask') return requestReview(table, rounds, stage);
  return stage.kind === 'round' ? startRound(table, rounds, stage) : null;
}

/** The same step, for the journal that holds the rounds. */
export function liftAct<Journal>(step: Act<Rounds>, store: (rounds: Rounds) => Journal): Act<Journal> {
  return { ...step, record: (outcome) => store(step.record(outcome)) };
}

function recordDismissal(table: Table, rounds: Rounds): Act<Rounds> | null {
  const { escalations } = table.standing;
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
  return act([recordPost(table, text.join('\n'), marker, { type: 'dismissal', decisions })], rounds, POSTING);
}

function requestReview(table: Table, rounds: Rounds, stage: Extract<Stage, { kind: 'ask' }>): RoundsStep {
  const { bot, snapshot, now, patienceMs, noCredit } = table;
  const { number, head } = snapshot.pull;
  const until = stage.since + patienceMs;
  if (stage.lastAskedAt === null && stage.after === null && now < until) {
    const reason = `${shortSha(head)} is new, and may start a review by itself`;
    return { kind: 'wait', reason, until, isBusy: true, watch: 'closely' };
  }
  if (noCredit) {
    const text = `[executor] ${bot.name} is out of credit on this repository (${noCredit.reason}), so it was not asked to review ${shortSha(head)}.`;
    const marker = { id: `bot-no-credit-${head}-${noCredit.until}`, kind: 'notice' };
    return act([recordPost(table, text, marker, { type: 'no-credit', ...noCredit })], rounds, POSTING);
  }
  const marker = { id: `bot-request-${head}-${stage.lastAskedAt ?? 'first'}`, kind: 'notice' };
  return act(
    [
      recordPost(table, bot.trigger, marker, { type: 'request', after: stage.after }),
      say('review-requested', `${stage.reason}; asked for a review`, number),
    ],
    rounds,
    POSTING,
  );
}

function startRound(table: Table, rounds: Rounds, stage: Extract<Stage, { kind: 'round' }>): RoundsStep {
  const { snapshot, standing, books, config, now } = table;
  const { pull, branchHead } = snapshot;
  if (branchHead !== null && branchHead !== pull.head)
    return {
      kind: 'wait',
      reason: `the branch has moved on to ${shortSha(branchHead)}`,
      until: null,
      isBusy: false,
      watch: 'closely',
    };
  const rival = findRival(books.logs, books.runner.id, now);
  if (rival) return { kind: 'rival', until: rival.launch.expires };
  if (isIssueBudgetUsedUp(books.launches, config)) return { kind: 'over-budget' };

  const number = standing.rounds + 1;
  const ledger = recordReview(
    rounds.past.head === pull.head ? rounds.past.ledger : EMPTY_LEDGER,
    stage.findings,
  );
  // What the operator has answered is triaged again, with the answer.
  const entries = ledger.entries.map((entry) =>
    entry.review === ledger.reviews && stage.answers.length > 0 ? { ...entry, ruling: null } : entry,
  );
  const round: Round = {
    id: `${roundId(pull.number, number, now)}-${books.runner.id.slice(0, 4)}`,
    number,
    head: pull.head,
    score: standing.lastScore,
    sameScoreCount: standing.sameScoreCount,
    findings: stage.findings.map((finding) => ({ ...finding, claim: claimKeyOf(finding) })),
    answers: stage.answers,
    ledger: { ...ledger, entries },
    checkout: NEW_CHECKOUT,
    gateCheckout: null,
    brief: null,
    files: [],
    fixes: [],
    summary: '',
    shipment: null,
    change: null,
    setbacks: [],
    problem: null,
    question: null,
  };
  const progress = say('round', `round ${number} of ${standing.maxRounds}: ${stage.reason}`, pull.number);
  return act([progress], { ...rounds, round }, { role: 'executor', stage: 'start' });
}
