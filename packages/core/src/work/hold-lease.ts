import { act } from '../engine/loop.ts';
import type { Job } from './job.ts';
import { endTurn } from './journal.ts';
import type { LaunchRecord } from './launch-records.ts';
import { findRival, hasUnusedLaunch, openLaunch, released, renewed } from './lease.ts';
import { limitReached } from './limits.ts';
import type { AtWork, Hindrance, Move } from './step.ts';
import { isPaidFor } from './turn-state.ts';

type Wanted = Pick<LaunchRecord, 'role' | 'task' | 'isRequested'>;

/** Why this runner may not launch that now; null when it may. */
export function findHindrance(job: Job, wanted: Wanted): Hindrance | null {
  const rival = findRival(job.lease, job.run.runner.id, job.now);
  if (rival) return { kind: 'rival', launch: rival.launch, isOurs: false };
  if (job.lease.unreadable) {
    const reason = `comment ${job.lease.unreadable.id} was written by a newer agent-loop: upgrade this one, or delete that comment`;
    return { kind: 'unreadable', reason };
  }
  const reason = limitReached(wanted, job.budgeted, job.config);
  return reason === null ? null : { kind: 'limit', reason };
}

/** Null while we alone hold the job, with an unused record if `task` is still to be launched. */
export function holdLease({ job, journal, turn }: AtWork, task: string | null): Move | null {
  const { lease, run, now, config } = job;
  const { launches } = journal;
  const { role, head, branch } = turn;
  const isHolding = launches.at(-1)?.state === 'open';
  const release = act([], { ...journal, launches: released(launches) });
  const needsLaunch = task !== null && !hasUnusedLaunch(launches);
  const rival = findRival(lease, run.runner.id, now);
  if (rival?.outranksUs && !isPaidFor(turn)) return endTurn(journal);
  // The next launch may not be admitted for hours. Only a round, whose launches belong together, holds on.
  const isBetweenLaunches = needsLaunch && (rival !== null || turn.round === null);
  if (isHolding && (isBetweenLaunches || rival?.outranksUs)) return release;
  if (rival) return { kind: 'rival', launch: rival.launch, isOurs: isHolding };

  const wanted = task && { role, task, isRequested: turn.isRequested || undefined };
  if (wanted && needsLaunch) {
    const hindrance = findHindrance(job, wanted);
    if (hindrance) return isHolding ? release : hindrance;
    const id = `${turn.id}-${launches.length}`;
    const plan = { ...wanted, id, head, branch, period: lease.period, after: job.history };
    const opened = openLaunch(launches, plan, now, config.turnTimeoutMs);
    return act([], { ...journal, launches: opened }, { role, stage: 'start' });
  }
  // Another runner may have used the last launch between our look and our record.
  const earlier = job.budgeted.filter(({ id }) => id !== launches.at(-1)?.id);
  const isInDoubt = turn.brief === null || earlier.some(({ runner }) => runner !== run.runner.id);
  if (wanted && isInDoubt && limitReached(wanted, earlier, config) !== null) return release;
  const longer = renewed(launches, now, config.turnTimeoutMs);
  return longer && act([], { ...journal, launches: longer }, { role, stage: task ? 'start' : 'finish' });
}
