import { type Effect, say } from '../engine/effects.ts';
import { type Act, act, type Wait } from '../engine/loop.ts';
import { neverShown } from '../engine/unseen-writes.ts';
import { isProposal } from '../rules/proposals/stage.ts';
import { type Claim, claimText, raceWinner } from '../rules/protocol/claims.ts';
import { includesName } from '../rules/protocol/trust.ts';
import { type Job, REVIEW_PERIOD } from './job.ts';
import { endTurn, type Journal, withTrouble } from './journal.ts';
import { allLaunches, type LaunchLog, type LaunchRecord, type RunnersLaunch } from './launch-records.ts';

/** A claim has no marker by which the forge could store it once, so one that does not show yet is waited for. */
const CLAIM_PATIENCE_MS = 10_000;
const MAX_CLAIMS = 2;

export type Ownership =
  | { kind: 'ours' }
  /** Another runner's, until its last launch expires. Null for an executor that records no launches. */
  | { kind: 'theirs'; until: number | null }
  | { kind: 'nobodys' };

/** The newest claim that did not lose its race. */
function holderOf(claims: Claim[]): Claim | undefined {
  return claims.findLast((claim) => raceWinner(claims, claim) === claim);
}

/** The launches that make a branch an executor's. A loop that was asked only to answer a bot takes nothing over. */
export function executorsLaunches(logs: readonly LaunchLog[]): RunnersLaunch[] {
  return allLaunches(logs).filter(({ role, period }) => role === 'executor' && period !== REVIEW_PERIOD);
}

export function isInProgress({ issue, config }: Job): boolean {
  return issue !== null && includesName(issue.issue.labels, config.inProgressLabel);
}

/** Whose the executor's work is, once it has begun. */
export function ownershipOf(job: Job): Ownership {
  const { run, ref, open, logs, claims, now } = job;
  const branch = open?.snapshot.pull.branch;
  if (branch === run.defaultBranch) return { kind: 'nobodys' };
  if (ref.isGiven && open) return { kind: 'ours' };
  const holder = holderOf(claims);
  // A claim may land after a park, so that its record is of the period before.
  const holders = executorsLaunches(logs.filter(({ clone }) => holder && clone === holder.clone));
  const launches = open ? executorsLaunches(logs) : [...holders, ...job.launches];
  const last = launches.findLast((launch) => launch.role === 'executor');
  // Somebody else's pull request for our issue is not ours to push to.
  if (last && branch !== undefined && last.branch !== branch) return { kind: 'nobodys' };
  if (holder?.clone === run.runner.clone || last?.runner === run.runner.id) return { kind: 'ours' };
  if (last) return last.expires <= now ? { kind: 'ours' } : { kind: 'theirs', until: last.expires };
  return holder ? { kind: 'theirs', until: null } : { kind: 'nobodys' };
}

/**
 * The journal's launch records as the forge should show them. A claim with no record beside it reads as a
 * 0.2 executor's, which never expires. So under our claim one record stays, although it does not count.
 */
export function recordsToShow({ claims, run, launches }: Job, { launches: own }: Journal): LaunchRecord[] {
  const [first] = own;
  const isWithdrawn = (id: string): boolean =>
    own.some((record) => record.id === id && record.state === 'withdrawn');
  // Another runner may yet withdraw a record that has not counted as a turn.
  const lasting = launches.filter(
    ({ runner, spend, wasRefused }) => runner === run.runner.id || (spend !== null && !wasRefused),
  );
  const isAlone = [...lasting, ...own].every(({ id, role }) => role !== 'executor' || isWithdrawn(id));
  const isNeeded =
    (first?.task === 'implement' || first?.task === 'plan') &&
    isAlone &&
    holderOf(claims)?.clone === run.runner.clone;
  return isNeeded ? own.with(0, { ...first, state: 'closed', wasRefused: true }) : own;
}

/** Whether a claim made now would lose to another clone's. */
export function wouldLoseRace({ claims, run, now, launches }: Job): boolean {
  const winner = raceWinner(claims, {
    id: Number.POSITIVE_INFINITY,
    clone: run.runner.clone,
    login: '',
    createdAt: now,
  });
  return winner.clone !== run.runner.clone && launches.every((launch) => launch.runner === run.runner.id);
}

/** Claims and labels the issue. Null once both are in place. */
export function claim(job: Job, journal: Journal): Act<Journal> | Wait | null {
  const { run, ref, claims, launches, config, now } = job;
  const { claimed } = journal;
  const { number } = ref;
  const holder = holderOf(claims);
  // The claim of a runner that has gone stands for whoever carries on.
  const isTakeOver = holder !== undefined && launches.some((launch) => launch.runner !== run.runner.id);
  if (holder?.clone !== run.runner.clone && !isTakeOver) {
    const lost = claims.filter(({ id, clone }) => clone === run.runner.clone && id > (holder?.id ?? 0));
    if (lost.length > 0 || wouldLoseRace(job)) {
      const deletions = lost.map(({ id }): Effect => ({ type: 'delete-comment', id }));
      return endTurn({ ...journal, claimed: null }, [
        ...deletions,
        say('claim-lost', 'another executor claimed it first', number),
      ]);
    }
    if (claimed && now < claimed.at + CLAIM_PATIENCE_MS)
      return { kind: 'wait', reason: 'the claim does not show yet', until: now + 1000, isBusy: true };
    const count = (claimed?.count ?? 0) + 1;
    if (count > MAX_CLAIMS)
      return act([], withTrouble({ ...journal, claimed: null }, neverShown('the claim').message));
    return act([{ type: 'comment', number, body: claimText(run.runner.clone) }], {
      ...journal,
      claimed: { count, at: now },
    });
  }
  if (claimed && claimed.count > 0) return act([], { ...journal, claimed: { ...claimed, count: 0 } });
  if (isInProgress(job)) return null;
  const title = job.issue?.issue.title;
  return act(
    [
      { type: 'add-label', number, label: config.inProgressLabel },
      say('claimed', `claimed: ${title}`, number),
    ],
    journal,
  );
}

/** Gives back a claim that has no pull request. Null when there is nothing to give back. */
export function unclaim(job: Job, journal: Journal): Act<Journal> | null {
  const { run, ref, claims, open, config } = job;
  const holder = holderOf(claims);
  // Without its label, an issue that waits for an approval or for its parts would be in the queue again.
  const isProposed = job.conversation?.timeline.some(isProposal);
  if (open || isProposed || holder?.clone !== run.runner.clone) return null;
  const { number } = ref;
  return act(
    [
      { type: 'remove-label', number, label: config.inProgressLabel },
      { type: 'delete-comment', id: holder.id },
      say('released', 'the claim is released', number),
    ],
    { ...journal, claimed: null },
  );
}
