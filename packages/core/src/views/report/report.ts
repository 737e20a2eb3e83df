// What `agent-loop report --json` prints. Times are ISO 8601.
import type { Spend } from '../../ports/agents.ts';
import { sumOf, type Total, totalOf } from '../../rules/budgets/budget.ts';
import { DAY_MS } from '../../rules/config/quantities.ts';
import { isoTime } from '../status/status.ts';

export interface PastJob {
  issue: number | null;
  pr: number | null;
  title: string;
  url: string;
  outcome: 'merged' | 'closed' | 'parked' | 'open';
  /** When it ended, or last changed. */
  at: string;
  /** Its last executor's. */
  agent: string;
  rounds: number;
  /** From its first turn to the approval of its last head; null without one. */
  timeToReadyMs: number | null;
  /** All of its turns, also those before the period. */
  spend: Total;
}

export interface PaidTurn {
  at: number;
  agent: string;
  spend: Spend;
}

/** A null is a figure that no job gives. */
export interface Figures {
  merged: number;
  closed: number;
  parked: number;
  /** The mean. */
  rounds: number | null;
  /** The median. */
  timeToReadyMs: number | null;
  /** The mean of the merged jobs. */
  costOfMerge: Total | null;
  /** Of the turns that began in the period. */
  spend: Total;
}

export interface WorkReport {
  version: 1;
  repo: string;
  since: string;
  /** The period has more jobs than one look reads. */
  isPartial: boolean;
  total: Figures;
  /** Every day of the period, by this machine's calendar. */
  days: (Figures & { day: string })[];
  agents: (Figures & { agent: string })[];
  /** Newest first. */
  jobs: PastJob[];
}

export interface Period {
  since: number;
  now: number;
  /** How far this machine's clock is ahead of UTC. */
  utcOffsetMinutes: number;
}

export function sumUp(
  allJobs: readonly PastJob[],
  allTurns: readonly PaidTurn[],
  { since, now, utcOffsetMinutes }: Period,
): Pick<WorkReport, 'total' | 'days' | 'agents' | 'jobs'> {
  const jobs = allJobs
    .filter(({ at }) => Date.parse(at) >= since)
    .sort((left, right) => right.at.localeCompare(left.at));
  const turns = allTurns.filter(({ at }) => at >= since);
  const dayOf = (at: number): number => Math.floor((at + utcOffsetMinutes * 60_000) / DAY_MS);
  const days = Array.from({ length: dayOf(now) - dayOf(since) + 1 }, (_, index) => dayOf(since) + index);
  const agents = [...new Set([...jobs, ...turns].map(({ agent }) => agent))].sort();
  return {
    total: figuresOf(jobs, turns),
    days: days.map((day) => ({
      day: isoTime(day * DAY_MS).slice(0, 10),
      ...figuresOf(
        jobs.filter(({ at }) => dayOf(Date.parse(at)) === day),
        turns.filter(({ at }) => dayOf(at) === day),
      ),
    })),
    agents: agents.map((agent) => ({
      agent,
      ...figuresOf(
        jobs.filter((job) => job.agent === agent),
        turns.filter((turn) => turn.agent === agent),
      ),
    })),
    jobs,
  };
}

function figuresOf(jobs: PastJob[], turns: PaidTurn[]): Figures {
  const endedAs = (outcome: PastJob['outcome']): PastJob[] => jobs.filter((job) => job.outcome === outcome);
  const merged = endedAs('merged');
  const times = jobs.flatMap(({ timeToReadyMs }) => timeToReadyMs ?? []).sort((left, right) => left - right);
  return {
    merged: merged.length,
    closed: endedAs('closed').length,
    parked: endedAs('parked').length,
    rounds: jobs.length === 0 ? null : jobs.reduce((sum, { rounds }) => sum + rounds, 0) / jobs.length,
    timeToReadyMs: times[Math.floor(times.length / 2)] ?? null,
    costOfMerge: merged.length === 0 ? null : meanOf(merged.map(({ spend }) => spend)),
    spend: totalOf(turns.map(({ spend }) => spend)),
  };
}

function meanOf(totals: Total[]): Total {
  const { turns, dollars, tokens, isEstimate } = sumOf(totals);
  const count = totals.length;
  return { turns: turns / count, dollars: dollars / count, tokens: Math.round(tokens / count), isEstimate };
}
