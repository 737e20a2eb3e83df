import { say } from '../../engine/effects.ts';
import { type Act, act, type Loop } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { describeBudget, describeDuration } from '../../rules/config/quantities.ts';
import { includesName, mayCheckOut } from '../../rules/protocol/trust.ts';
import { counted } from '../../rules/text/counted.ts';
import { entriesOf } from '../../work/bot/record.ts';
import { recordPost } from '../../work/bot/review.ts';
import { nextBotMove } from '../../work/bot/rounds.ts';
import { createJobLoop, keepBooks, resolveThreads } from '../../work/job-loop.ts';
import { BLANK_JOURNAL, endTurn, type Journal, withTrouble } from '../../work/journal.ts';
import { lacksVerdicts } from '../../work/proof/prove-head.ts';
import type { Move } from '../../work/step.ts';
import { advanceTurn, startTurn } from '../../work/turn.ts';
import { newTurn } from '../../work/turn-state.ts';
import { end, handOver, type Next, type PrReviewReport, waitWithin } from './ending.ts';
import { afterMerge, conclude } from './merging.ts';
import { type PrReviewRequest, type ReviewJob, readReviewJob } from './read.ts';
import { REVIEW_STATE_FILE } from './review-state.ts';

/** Takes one pull request through a review bot: rounds of triage and fixes, then the operator or a merge. */
export function createPrReview(
  request: PrReviewRequest,
): Loop<ReviewJob, Journal, PrReviewReport, ForgePorts> {
  return createJobLoop({
    key: ['pr-review', request.repository.name.toLowerCase(), request.runner.id, String(request.number)],
    read: (ports, journal) => readReviewJob(ports, request, journal),
    decide,
  });
}

function decide(job: ReviewJob, journal: Journal): Next {
  const { snapshot, status } = job.review;
  const { turn, trouble } = journal;
  if (journal.startId !== job.request.startId) return begin(job, journal);
  if (trouble && trouble.count > 1)
    return end(job, snapshot.pull.state === 'merged' ? 'merged' : 'stopped', trouble.problem);
  const bookkeeping = keepBooks(job, journal);
  if (bookkeeping) return bookkeeping;

  const halt = reasonToHalt(job);
  if (halt !== null && turn) return endTurn(journal);
  if (snapshot.pull.state === 'merged') return afterMerge(job, journal);
  if (halt !== null) return end(job, 'stopped', halt);
  if (trouble) return handOver(job, journal, 'stopped', trouble.problem);
  if (!turn && lacksVerdicts(job)) return startTurn(journal, newTurn(job, 'executor', 'prove'));
  const { stage } = status;

  const move = turn
    ? advanceTurn({ job, journal, turn })
    : (pickUpSavedCounts(job, journal) ?? nextBotMove(job, journal) ?? resolveThreads(job, journal));
  if (move) return follow(job, journal, move);
  if (stage.kind === 'passed' || stage.kind === 'stalled') return conclude(job, journal, stage.kind);
  if (stage.kind === 'wait') return awaitReview(job, journal, stage.reason, stage.until);
  return handOver(job, journal, stage.kind === 'escalated' ? 'escalated' : 'not-reviewed', stage.reason);
}

function begin(
  { request }: ReviewJob,
  { turn, launches, spent, past, merging, proof }: Journal,
): Act<Journal> {
  const kept = { turn, launches, spent, past, proof, merging: merging?.isTold ? null : merging };
  return act([], { ...BLANK_JOURNAL, ...kept, startId: request.startId });
}

function reasonToHalt({ review, config, request }: ReviewJob): string | null {
  const { pull, linkedIssue } = review.snapshot;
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
function pickUpSavedCounts({ review, request, config }: ReviewJob, journal: Journal): Act<Journal> | null {
  const { status, snapshot } = review;
  const { saved } = request;
  const isNews =
    saved !== null &&
    (saved.rounds > status.rounds || entriesOf(status.record, 'import').length + status.rounds === 0);
  if (!isNews) return null;
  const text = `Picked up ${counted(saved.rounds, 'earlier round')} from ${REVIEW_STATE_FILE}.`;
  const maxRounds = saved.maxRounds ?? config.maxRounds;
  const entry = {
    type: 'import' as const,
    rounds: saved.rounds,
    score: saved.lastScore,
    sameScoreCount: saved.sameScoreCount,
  };
  const post = recordPost(
    { ...review, status: { ...status, maxRounds } },
    `[executor] ${text}`,
    { id: `bot-import-${saved.rounds}`, kind: 'notice' },
    entry,
  );
  return act([post, say('picked-up', text, snapshot.pull.number)], journal);
}

function follow(job: ReviewJob, journal: Journal, move: Move): Next {
  const { config } = job;
  const { number, labels, head } = job.review.snapshot.pull;
  switch (move.kind) {
    case 'act': {
      const label = config.needsOperatorLabel;
      const isTakingUp = move.work?.stage === 'start' && journal.turn === null && includesName(labels, label);
      return isTakingUp
        ? { ...move, effects: [{ type: 'remove-label', number, label }, ...move.effects] }
        : move;
    }
    case 'turn':
      return move;
    case 'wait':
      return awaitReview(job, journal, move.reason, move.until);
    case 'rival': {
      const { expires } = move.launch;
      return move.isOurs
        ? awaitReview(job, journal, 'another loop started at the same moment', expires)
        : end(
            job,
            'held',
            `another loop holds #${number} until ${new Date(expires).toISOString()} at the latest`,
          );
    }
    case 'limit':
      return handOver(
        job,
        journal,
        'stopped',
        `issue-budget (${describeBudget(config.issueBudget)}) is used up`,
      );
    case 'unreadable':
      return handOver(job, journal, 'stopped', move.reason);
    case 'head-missing':
      return endTurn(withTrouble(journal, `${shortSha(head)} cannot be fetched from this clone's origin`));
  }
}

function awaitReview(job: ReviewJob, journal: Journal, reason: string, until: number | null): Next {
  const timeout = describeDuration(job.request.timeoutMs);
  return (
    waitWithin(job, journal, 'review', reason, until) ??
    handOver(job, journal, 'not-reviewed', `${reason}, and --timeout (${timeout}) has passed`)
  );
}
