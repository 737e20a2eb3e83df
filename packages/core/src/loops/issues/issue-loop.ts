import { type Effect, say } from '../../engine/effects.ts';
import { type Acceptance, type Act, act, type Loop, type Step } from '../../engine/loop.ts';
import type { Brief } from '../../model/brief.ts';
import { EXIT } from '../../model/errors.ts';
import { ROLES } from '../../model/roles.ts';
import type { StoreKey } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import type { TaskResult } from '../../tasks/results.ts';
import { allLaunches, nextLogWrite } from '../../work/launch-records.ts';
import { charged } from '../../work/lease.ts';
import { needsRules } from '../pr-review/table.ts';
import { acceptResult } from '../pr-review/turns.ts';
import { type BotSituation, botStep, dropBotRound, keepBotBooks, withBot } from './bot-rounds.ts';
import { checkoutAfter } from './deliver-verdict.ts';
import { advanceJob, startJob, worktreeName } from './job.ts';
import { BLANK_JOURNAL, endJob, JOURNAL_FORMAT, type Journal, withJob } from './journal.ts';
import { findNeed, type Need } from './need.ts';
import { announceReady, notification, syncOperatorLabel } from './notices.ts';
import { isInProgress, ownershipOf, recordsToShow, unclaim } from './ownership.ts';
import { park, settleParked } from './parking.ts';
import { type Desk, needsBrief, readSituation, type Situation, type Subject } from './situation.ts';

const LAG_CODES = ['mergeability-unknown', 'head-moving'];
/** A wait that may end this soon is not idleness. */
const MOMENT_MS = 5000;
const MISS_PAUSE_MS = 3000;

export function issuesKey({ repo, runner }: Pick<Desk, 'repo' | 'runner'>): StoreKey {
  return ['issues', repo.toLowerCase(), runner.id];
}

/** The main job for one issue: claim, implement, review, address, until it is ready or the operator's. */
export function createIssueLoop(desk: Desk, subject: Subject): Loop<BotSituation, Journal, null, ForgePorts> {
  return {
    key: [...issuesKey(desk), String(subject.number)],
    format: JOURNAL_FORMAT,
    blank: BLANK_JOURNAL,
    read: async (ports, journal) =>
      withBot(ports, await readSituation(ports.forge, desk, subject, journal), journal),
    stillServes: (situation, journal) =>
      !needsRules(journal.bot) && (situation.materials !== null || !needsBrief(journal)),
    decide(situation, journal, now) {
      const step = decide(situation, journal);
      // Deadlines are worked out by the forge's clock, and the driver sleeps by ours.
      return step.kind === 'wait' && step.until !== null
        ? { ...step, until: step.until + now - situation.now }
        : step;
    },
    accept: (journal, brief, result) => accept(journal, brief, result, desk.config().gate !== null),
    charge: (journal, { spend, counts }) => ({
      ...journal,
      launches: charged(journal.launches, spend, counts),
      bot: { ...journal.bot, launches: charged(journal.bot.launches, spend, counts) },
    }),
  };
}

const ENDED = { kind: 'end', exitCode: EXIT.done, text: '', ending: null } as const;

function decide(situation: BotSituation, journal: Journal): Step<Journal, null> {
  const bookkeeping = keepBooks(situation, journal) ?? keepBotBooks(situation, journal);
  if (bookkeeping) return bookkeeping;
  if (situation.subject.isReleasing) return dropBotRound(journal) ?? release(situation, journal) ?? ENDED;

  const need = findNeed(situation, journal);
  if (need.kind === 'finish') return dropBotRound(journal) ?? finish(situation, journal) ?? ENDED;
  if (need.kind === 'park') return park(situation, journal, need.reason);
  const tidying =
    (need.kind === 'parked'
      ? (dropBotRound(journal) ?? settleParked(situation, journal))
      : relabel(situation, journal)) ??
    syncOperatorLabel(situation, journal, need) ??
    announceReady(situation, journal);
  if (tidying) return tidying;
  if (need.kind === 'parked') {
    return {
      kind: 'wait',
      reason: `parked until the ${situation.config.blockedLabel} label is removed`,
      until: null,
      isBusy: false,
    };
  }
  if (journal.job) return advanceJob(situation, journal, journal.job, need);
  const forBot = botStep(situation, journal, need);
  if (forBot) return forBot;
  if (need.kind === 'wait') return wait(situation, journal, need);
  const retryAt = journal.misses ? journal.misses.at + MISS_PAUSE_MS * journal.misses.count : 0;
  if (situation.now < retryAt)
    return { kind: 'wait', reason: 'the head is not on origin yet', until: retryAt, isBusy: true };
  return startJob(situation, journal, need);
}

/** Brings the launch records and the journal's own notes up to date, before anything is decided from them. */
function keepBooks(situation: Situation, journal: Journal): Act<Journal> | null {
  const { subject, issue, desk, logs, open, now } = situation;
  const write = nextLogWrite(recordsToShow(situation, journal), {
    number: subject.number,
    isPull: issue === null,
    runner: desk.runner,
    logs,
  });
  if (write) return act([write], journal);
  const isLagging = open?.reasons.some(({ code }) => LAG_CODES.includes(code));
  const updated = {
    ...journal,
    launches: journal.job ? journal.launches : [],
    pull: open?.snapshot.pull.number ?? journal.pull,
    laggingSince: isLagging ? (journal.laggingSince ?? now) : null,
  };
  const isSame =
    updated.launches.length === journal.launches.length &&
    updated.pull === journal.pull &&
    updated.laggingSince === journal.laggingSince;
  return isSame ? null : act([], updated);
}

/** Parking took the in-progress label off, so resuming a pull request puts it back. */
function relabel(situation: Situation, journal: Journal): Act<Journal> | null {
  const { issue, open, config, logs } = situation;
  const isResumed =
    issue?.issue.state === 'open' &&
    open !== null &&
    allLaunches(logs).some((launch) => launch.role === 'executor');
  if (!isResumed || isInProgress(situation) || ownershipOf(situation).kind !== 'ours') return null;
  return act([{ type: 'add-label', number: issue.issue.number, label: config.inProgressLabel }], journal);
}

function wait(
  { now, open }: Situation,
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
    watch: isPolled ? 'closely' : urgency,
  };
}

function release(situation: Situation, journal: Journal): Act<Journal> | null {
  return journal.job ? endJob(journal) : unclaim(situation, journal);
}

function finish(situation: Situation, journal: Journal): Act<Journal> | null {
  const { issue, ended, config, subject, hasBeenWorkedOn, claims } = situation;
  if (journal.job) return endJob(journal);
  const isAgents = hasBeenWorkedOn || claims.length > 0 || journal.announced !== null;
  const ours = isAgents ? [config.inProgressLabel, config.needsOperatorLabel] : [];
  const unlabel = [ended, issue?.issue].flatMap((item) =>
    ours.flatMap((label): Effect | [] =>
      item && includesName(item.labels, label) ? { type: 'remove-label', number: item.number, label } : [],
    ),
  );
  if (unlabel.length === 0 && JSON.stringify(journal) === JSON.stringify(BLANK_JOURNAL)) return null;
  const removals = (journal.hasWorktrees ? ROLES : []).map((role): Effect => {
    return {
      type: 'remove',
      request: {
        name: worktreeName(role, subject.number),
        leftovers: role === 'executor' ? 'keep' : 'discard',
      },
    };
  });
  const news =
    ended?.state === 'merged'
      ? [
          notification(situation, 'merged', ended.head, `merged: ${ended.title}`),
          say('merged', 'merged', ended.number),
        ]
      : [];
  return act([...removals, ...news, ...unlabel], BLANK_JOURNAL);
}

function accept(journal: Journal, brief: Brief, done: TaskResult, hasGate: boolean): Acceptance<Journal> {
  const { job } = journal;
  if (done.task === 'triage' || done.task === 'fix') {
    const accepted = acceptResult(journal.bot, brief, done);
    return 'problem' in accepted ? accepted : { journal: { ...journal, bot: accepted.journal } };
  }
  if (job === null) return { problem: 'no turn is open for this result' };
  if (done.task === 'address' && done.result.outcome === 'done') {
    const replied = new Set(done.result.replies?.map((reply) => reply.id));
    const missing = (brief.threads ?? []).map(({ id }) => id).filter((id) => !replied.has(String(id)));
    if (missing.length > 0)
      return { problem: `replies has no entry for the inline threads ${missing.join(', ')}` };
  }
  return {
    journal: withJob(journal, job, {
      result: done,
      checkout: checkoutAfter(job, done.result.outcome, hasGate),
    }),
  };
}
