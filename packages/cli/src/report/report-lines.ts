import { describeTotal, type Figures, oneLine, type WorkReport } from '@agent-loop/core/internal';
import type { Line } from '../terminal/layout.ts';
import { describeSpan, localTime } from '../terminal/times.ts';

const ROW = '  ';

export function reportLines({ repo, since, isPartial, total, days, agents, jobs }: WorkReport): Line[] {
  const heading: Line = { text: `${repo} since ${localTime(since).slice(0, -3)}`, style: 'dim' };
  if (jobs.length === 0) return [heading, { text: 'No agent has worked here in this period.' }];
  const section = (title: string, rows: string[]): Line[] => [
    { text: title, style: 'bold' },
    ...rows.map((text) => ({ lead: ROW, text })),
  ];
  const busyDays = days.filter(
    ({ spend, merged, closed, parked }) => spend.turns + merged + closed + parked > 0,
  );
  return [
    heading,
    ...(isPartial
      ? [{ text: 'Only the newest jobs of this period could be read.', style: 'yellow' } as const]
      : []),
    ...section('In all', [outcomesOf(total), ...averagesOf(total)]),
    ...section(
      'By day',
      busyDays.map((row) => `${row.day}: ${figuresOf(row)}`),
    ),
    ...section(
      'By agent',
      agents.map((row) => `${row.agent}: ${figuresOf(row)}`),
    ),
    ...section(
      'Jobs',
      jobs.map(
        ({ pr, issue, outcome, title, spend }) =>
          `#${pr ?? issue} ${outcome}: ${oneLine(title)} (${describeTotal(spend)})`,
      ),
    ),
  ];
}

function figuresOf(row: Figures): string {
  return [outcomesOf(row), ...averagesOf(row)].join('; ');
}

function outcomesOf({ merged, closed, parked, spend }: Figures): string {
  return `${merged} merged, ${closed} closed, ${parked} parked, for ${describeTotal(spend)}`;
}

function averagesOf({ rounds, timeToReadyMs, costOfMerge }: Figures): string[] {
  const rounded = (value: number): number => Number(value.toFixed(1));
  return [
    ...(rounds === null ? [] : [`rounds a job: ${rounded(rounds)}`]),
    ...(timeToReadyMs === null ? [] : [`time to ready: ${describeSpan(timeToReadyMs)}`]),
    ...(costOfMerge === null
      ? []
      : [`cost of a merge: ${describeTotal({ ...costOfMerge, turns: rounded(costOfMerge.turns) })}`]),
  ];
}
