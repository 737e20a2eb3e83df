import { type Effect, say } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { type Claim, claimText, raceWinner } from '../../rules/protocol/claims.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { allLaunches, type LaunchRecord } from '../../work/launch-records.ts';
import { endJob, type Journal } from './journal.ts';
import type { Situation } from './situation.ts';

export type Ownership =
  | { kind: 'ours' }
  /** Another runner's, until its last launch expires. Null for an executor that records no launches. */
  | { kind: 'theirs'; until: number | null }
  | { kind: 'nobodys' };

/** The newest claim that did not lose its race. */
function holderOf(claims: Claim[]): Claim | undefined {
  return claims.findLast((claim) => raceWinner(claims, claim) === claim);
}

export function isInProgress({ issue, config }: Situation): boolean {
  return issue !== null && includesName(issue.issue.labels, config.inProgressLabel);
}

/** Whose the executor's work is, once it has begun. */
export function ownershipOf(situation: Situation): Ownership {
  const { desk, subject, open, logs, claims, now } = situation;
  const branch = open?.snapshot.pull.branch;
  if (branch === desk.defaultBranch) return { kind: 'nobodys' };
  if (subject.isGiven && open) return { kind: 'ours' };
  const holder = holderOf(claims);
  // A claim may land after a park, so that its record is of the period before.
  const holders = allLaunches(logs.filter(({ clone }) => holder && clone === holder.clone));
  const launches = open ? allLaunches(logs) : [...holders, ...situation.launches];
  const last = launches.findLast((launch) => launch.role === 'executor');
  // Somebody else's pull request for our issue is not ours to push to.
  if (last && branch !== undefined && last.branch !== branch) return { kind: 'nobodys' };
  if (holder?.clone === desk.runner.clone || last?.runner === desk.runner.id) return { kind: 'ours' };
  if (last) return last.expires <= now ? { kind: 'ours' } : { kind: 'theirs', until: last.expires };
  return holder ? { kind: 'theirs', until: null } : { kind: 'nobodys' };
}

/**
 * The journal's launch records as the forge should show them. A claim with no record beside it reads as a
 * 0.2 executor's, which never expires. So under our claim one record stays, although it does not count.
 */
export function recordsToShow(
  { claims, desk, launches }: Situation,
  { launches: own }: Journal,
): LaunchRecord[] {
  const [first] = own;
  const isWithdrawn = (id: string): boolean =>
    own.some((record) => record.id === id && record.state === 'withdrawn');
  // Another runner may yet withdraw a record that has not counted as a turn.
  const lasting = launches.filter(
    ({ runner, spend, wasRefused }) => runner === desk.runner.id || (spend !== null && !wasRefused),
  );
  const isAlone = [...lasting, ...own].every(({ id, role }) => role !== 'executor' || isWithdrawn(id));
  const isNeeded = first?.task === 'implement' && isAlone && holderOf(claims)?.clone === desk.runner.clone;
  return isNeeded ? own.with(0, { ...first, state: 'closed', wasRefused: true }) : own;
}

/** Whether a claim made now would lose to another clone's. */
export function wouldLoseRace({ claims, desk, now, launches }: Situation): boolean {
  const winner = raceWinner(claims, {
    id: Number.POSITIVE_INFINITY,
    clone: desk.runner.clone,
    login: '',
    createdAt: now,
  });
  return winner.clone !== desk.runner.clone && launches.every((launch) => launch.runner === desk.runner.id);
}

/** Claims and labels the issue. Null once both are in place. */
export function claim(situation: Situation, journal: Journal): Act<Journal> | null {
  const { desk, subject, claims, launches, config } = situation;
  const { number } = subject;
  const holder = holderOf(claims);
  // The claim of a runner that has gone stands for whoever carries on.
  const isTakeOver = holder !== undefined && launches.some((launch) => launch.runner !== desk.runner.id);
  if (holder?.clone !== desk.runner.clone && !isTakeOver) {
    const lost = claims.filter(({ id, clone }) => clone === desk.runner.clone && id > (holder?.id ?? 0));
    if (lost.length > 0 || wouldLoseRace(situation)) {
      const deletions = lost.map(({ id }): Effect => ({ type: 'delete-comment', id }));
      return endJob(journal, [...deletions, say('claim-lost', 'another executor claimed it first', number)]);
    }
    return act([{ type: 'comment', number, body: claimText(desk.runner.clone) }], journal);
  }
  if (isInProgress(situation)) return null;
  const title = situation.issue?.issue.title;
  return act(
    [
      { type: 'add-label', number, label: config.inProgressLabel },
      say('claimed', `claimed: ${title}`, number),
    ],
    journal,
  );
}

/** Gives back a claim that has no pull request. Null when there is nothing to give back. */
export function unclaim(situation: Situation, journal: Journal): Act<Journal> | null {
  const { desk, subject, claims, open, config } = situation;
  const holder = holderOf(claims);
  if (open || holder?.clone !== desk.runner.clone) return null;
  const { number } = subject;
  return act(
    [
      { type: 'remove-label', number, label: config.inProgressLabel },
      { type: 'delete-comment', id: holder.id },
      say('released', 'the claim is released', number),
    ],
    journal,
  );
}
