import type { Figures, Total, WorkReport } from '@agent-loop/core/internal';
import { type ReactNode, useState } from 'react';
import { Bars } from './bars.tsx';
import { OUTCOME_TONES } from './jobs.ts';
import { Choice } from './parts.tsx';

type Unit = keyof Omit<Total, 'isEstimate'>;

interface Measure {
  name: string;
  /** Absent for a cost, which is in the unit that the agents reported. */
  unit?: string;
  of(figures: Figures, unit: Unit): number | null | undefined;
}

const SPEND: Measure = { name: 'Spend', of: ({ spend }, unit) => spend[unit] };
const MEASURES: Measure[] = [
  SPEND,
  { name: 'Cost of a merge', of: ({ costOfMerge }, unit) => costOfMerge?.[unit] },
  { name: 'Rounds', unit: 'rounds a job', of: ({ rounds }) => rounds },
  {
    name: 'Time to ready',
    unit: 'minutes',
    of: ({ timeToReadyMs }) => timeToReadyMs && timeToReadyMs / 60_000,
  },
];

export function Charts({ report: { total, days, agents } }: { report: WorkReport }): ReactNode {
  const [measure, setMeasure] = useState(SPEND);
  const costUnit = (['dollars', 'tokens'] as const).find((name) => total.spend[name] > 0) ?? 'turns';
  const dayNames = days.map(({ day }) =>
    new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' }),
  );
  const groups: { by: string; labels: string[]; rows: Figures[] }[] = [
    { by: 'day', labels: dayNames, rows: days },
    { by: 'agent', labels: agents.map(({ agent }) => agent), rows: agents },
  ];
  const outcomesOf = (rows: Figures[]) =>
    (['merged', 'closed', 'parked'] as const).map((label) => ({
      label,
      colour: `${OUTCOME_TONES[label]}-fill`,
      values: rows.map((row) => row[label]),
    }));
  const measured = (rows: Figures[]) => ({
    label: measure.unit ?? costUnit,
    colour: 'busy-fill',
    values: rows.map((row) => Number((measure.of(row, costUnit) ?? 0).toFixed(2))),
  });
  return (
    <>
      <div className="pair">
        {groups.map(({ by, labels, rows }) => (
          <Bars key={by} title={`Outcomes by ${by}`} labels={labels} series={outcomesOf(rows)} isCount />
        ))}
      </div>
      <Choice options={MEASURES} chosen={measure} nameOf={({ name }) => name} onChoose={setMeasure} />
      <div className="pair">
        {groups.map(({ by, labels, rows }) => (
          <Bars
            key={by}
            title={`${measure.name} by ${by}`}
            labels={labels}
            series={[measured(rows)]}
            isCount={false}
          />
        ))}
      </div>
    </>
  );
}
