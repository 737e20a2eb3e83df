import { type Act, act, type Loop, type Step } from '../../engine/loop.ts';
import { EXIT } from '../../model/errors.ts';
import type { StoreKey } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { reviewBotsOf } from '../../rules/readiness/review-bots.ts';
import { isVerdictPending } from '../../work/base/base-need.ts';
import { tellOfStall } from '../../work/bot/outcome.ts';
import { patienceFor } from '../../work/bot/pace.ts';
import { withBotReview } from '../../work/bot/review.ts';
import { nextBotMove } from '../../work/bot/rounds.ts';
import { isContribution, type Job, type JobRef, type RunContext } from '../../work/job.ts';
import { createJobLoop, keepBooks, resolveThreads } from '../../work/job-loop.ts';
import { endTurn, type Journal, parkFor } from '../../work/journal.ts';
import { describeRival, findNeed, type Need } from '../../work/need.ts';
import { executorsLaunches, isInProgress, ownershipOf, unclaim } from '../../work/ownership.ts';
import { park, settleParked, standAside } from '../../work/park.ts';
import { followProposals } from '../../work/proposals.ts';
import { readJob } from '../../work/read-job.ts';
import type { Move } from '../../work/step.ts';
import { advanceTurn, startTurn } from '../../work/turn.ts';
import { newTurn } from '../../work/turn-state.ts';
import { finish } from './finish.ts';
import { announceReady, syncOperatorLabel } from './notices.ts';

const LAG_CODES = ['mergeability-unknown', 'head-moving'];
/** A wait that may end this soon is not idleness. */
const MOMENT_MS = 5000;
const MISS_PAUSE_MS = 3000;
const MAX_MISSES = 4;
const FOR_CONTAINED_RUN =
  "a contributor's pull request is reviewed only by an `agent-loop run` that started with `contain: on`";

export function issuesKey({ repo, runner }: Pick<RunContext, 'repo' | 'runner'>): StoreKey {
  return ['issues', repo.toLowerCase(), runner.id];
}

/** The main job for one issue: claim, implement, review, address, until it is ready or the operator's. */
export function createIssueLoop(run: RunContext, ref: JobRef): Loop<Job, Journal, null, ForgePorts> {
  return createJobLoop({
    key: [...issuesKey(run), String(ref.number)],
    async read(ports, journal) {
      const job = await readJob(ports.forge, run, ref, journal);
      const { intervalMs = 0 } = run;
      const bot = run.reviewBot?.(job.config);
      if (!bot || !job.open || isContribution(job) || reviewBotsOf(job.config).length === 0) return job;
      return withBotReview(ports, job, {
        bot,
        snapshot: job.open.snapshot,
        patienceMs: patienceFor(intervalMs),
      });
    },
    decide,
  });
}

const ENDED = { kind: 'end', exitCode: EXIT.done, text: '', ending: null } as const;

function decide(job: Job, journal: Journal): Step<Journal, null> {
  const { turn } = journal;
  const first = standAside(job, journal) ?? keepBooks(job, journal) ?? keepNotes(job, journal);
  if (first) return first;
  if (job.ref.isReleasing) return turn ? endTurn(journal) : (unclaim(job, journal) ?? ENDED);

  const need = findNeed(job, journal);
  if (need.kind === 'finish') return turn ? endTurn(journal) : (finish(job, journal) ?? ENDED);
  if (need.kind === 'park') return park(job, journal, need.reason);
  if (need.kind === 'wait' && need.isLeftToPrReview)
    return { kind: 'wait', reason: need.reason, until: null, isBusy: false };
  const tidying =
    // First, because a typed approval counts only while nothing has been written after it.
    followProposals(job, journal) ??
    (need.kind === 'parked' ? settleParked(job, journal) : relabel(job, journal)) ??
    (isVerdictPending(job) ? null : (syncOperatorLabel(job, journal, need) ?? announceReady(job, journal)));
  if (tidying) return tidying;
  if (need.kind === 'parked') {
    const reason = `parked until the ${job.config.blockedLabel} label is removed`;
    return { kind: 'wait', reason, until: null, isBusy: false };
  }
  const move = turn
    ? advanceTurn({ job, journal, turn })
    : (botMove(job, journal, need) ?? resolveThreads(job, journal));
  if (move) return follow(job, journal, move);
  if (need.kind === 'wait') return wait(job, journal, need);
  if (isContribution(job) && !job.run.isContained)
    return { kind: 'wait', reason: FOR_CONTAINED_RUN, until: null, isBusy: false };
  const retryAt = journal.misses ? journal.misses.at + MISS_PAUSE_MS * journal.misses.count : 0;
  if (job.now < retryAt)
    return { kind: 'wait', reason: 'the head is not on origin yet', until: retryAt, isBusy: true };
  const next = { ...newTurn(job, need.role, need.task), isRequested: need.isRequested ?? false };
  return startTurn({ ...journal, hasWorktrees: true }, next);
}

/** With `review-bot`, the executor takes its pull request through the bot's rounds before the reviewer's turn. */
function botMove({ review, ...rest }: Job, journal: Journal, need: Need): Move | null {
  if (review === null) return null;
  const job = { ...rest, review };
  const move = need.kind === 'wait' && need.isForBot ? nextBotMove(job, journal) : null;
  return move ?? (ownershipOf(job).kind === 'ours' ? tellOfStall(job, journal) : null);
}

function follow({ now }: Job, journal: Journal, move: Move): Step<Journal, null> {
  switch (move.kind) {
    case 'rival': {
      const { launch, isOurs: isHolding } = move;
      // The other is about to withdraw. To end as idle now would leave our record to hold the job for nobody.
      const watch = isHolding ? 'closely' : undefined;
      return { kind: 'wait', reason: describeRival(launch), until: launch.expires, isBusy: isHolding, watch };
    }
    case 'unreadable':
      return { kind: 'wait', reason: move.reason, until: null, isBusy: false };
    case 'limit': {
      const setback = journal.turn?.setbacks.at(-1)?.problem;
      return parkFor(journal, setback ? `${move.reason}, and ${setback}` : move.reason);
    }
    case 'head-missing': {
      const count = (journal.misses?.count ?? 0) + 1;
      if (count < MAX_MISSES) return endTurn({ ...journal, misses: { count, at: now } });
      return parkFor({ ...journal, misses: null }, "the head cannot be fetched from the clone's origin");
    }
    default:
      return move;
  }
}

/** Brings the journal's own notes up to date. */
function keepNotes({ open, now }: Job, journal: Journal): Act<Journal> | null {
  const pull = open?.snapshot.pull.number ?? journal.pull;
  const isLagging = open?.reasons.some(({ code }) => LAG_CODES.includes(code));
  const laggingSince = isLagging ? (journal.laggingSince ?? now) : null;
  return pull === journal.pull && laggingSince === journal.laggingSince
    ? null
    : act([], { ...journal, pull, laggingSince });
}

/** Parking took the in-progress label off, so resuming a pull request puts it back. */
function relabel(job: Job, journal: Journal): Act<Journal> | null {
  const { issue, open, config, logs } = job;
  const isResumed = issue?.issue.state === 'open' && open !== null && executorsLaunches(logs).length > 0;
  if (!isResumed || isInProgress(job) || ownershipOf(job).kind !== 'ours') return null;
  return act([{ type: 'add-label', number: issue.issue.number, label: config.inProgressLabel }], journal);
}

function wait(
  { now, open, openParts, ahead }: Job,
  { laggingSince }: Journal,
  need: Extract<Need, { kind: 'wait' }>,
): Step<Journal, null> {
  const { reason, until } = need;
  if (laggingSince !== null && now < laggingSince + MOMENT_MS)
    return { kind: 'wait', reason, until: now + MOMENT_MS / 5, isBusy: true };
  // No list shows a check or mergeability change, so those are looked at again and again.
  const isPolled = need.on === 'wait' || laggingSince !== null;
  const urgency = open?.ready ? 'ready' : undefined;
  return {
    kind: 'wait',
    reason,
    until,
    isBusy: until !== null && until - now < MOMENT_MS,
    about: ahead === undefined ? openParts : [ahead],
    watch: isPolled ? 'closely' : urgency,
  };
}
