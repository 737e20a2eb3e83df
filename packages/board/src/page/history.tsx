import type { Figures, JobDetail, PastJob } from '@agent-loop/core/internal';
import { type ReactNode, useState } from 'react';
import type { RepoReport } from '../api.ts';
import { Bars } from './bars.tsx';
import { pathOf, useAnswer } from './client.ts';
import { Timeline } from './evidence.tsx';
import type { Tone } from './jobs.ts';
import { Awaited, Badge, Empty, Folded, Wide } from './parts.tsx';
import { cost, span } from './words.ts';

const PERIODS = [1, 7, 30];
const OUTCOME_TONES: Record<PastJob['outcome'], Tone> = {
  merged: 'good',
  closed: 'bad',
  parked: 'ask',
  open: 'busy',
};
const FIGURES: [name: string, show: (figures: Figures) => string | number][] = [
  ['Merged', ({ merged }) => merged],
  ['Closed', ({ closed }) => closed],
  ['Parked', ({ parked }) => parked],
  ['Rounds a job', ({ rounds }) => (rounds === null ? '–' : Number(rounds.toFixed(1)))],
  ['Time to ready', ({ timeToReadyMs }) => (timeToReadyMs === null ? '–' : span(timeToReadyMs))],
  ['Cost of a merge', ({ costOfMerge }) => (costOfMerge === null ? '–' : cost(costOfMerge))],
  ['Spent', ({ spend }) => cost(spend)],
];

export function History({ stamp }: { stamp: string }): ReactNode {
  const [days, setDays] = useState(7);
  const loaded = useAnswer<RepoReport[]>(pathOf('reports', { days }), stamp);
  return (
    <>
      <div className="periods">
        {PERIODS.map((period) => (
          <button key={period} type="button" aria-pressed={period === days} onClick={() => setDays(period)}>
            {period === 1 ? '24 hours' : `${period} days`}
          </button>
        ))}
      </div>
      <Awaited loaded={loaded}>
        {(reports) => {
          const active = reports.filter(({ report }) => report.jobs.length > 0);
          if (active.length > 0) return active.map((one) => <RepoHistory key={one.repo} {...one} />);
          return (
            <Empty title="No work in this period">
              Outcomes and spend appear here once an agent has taken a turn.
            </Empty>
          );
        }}
      </Awaited>
    </>
  );
}

function RepoHistory({ repo, report }: RepoReport): ReactNode {
  const { total, days, agents, jobs, isPartial } = report;
  const dayNames = days.map(({ day }) =>
    new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' }),
  );
  return (
    <section className="panel" aria-label={repo}>
      <h2>{repo}</h2>
      {isPartial && <p className="notice ask">Only the newest jobs of this period could be read.</p>}
      <dl className="figures">
        {FIGURES.map(([name, show]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{show(total)}</dd>
          </div>
        ))}
      </dl>
      <Charts by="day" labels={dayNames} rows={days} total={total} />
      <Charts by="agent" labels={agents.map(({ agent }) => agent)} rows={agents} total={total} />
      <Wide>
        <table>
          <thead>
            <tr>
              <th>Agent</th>
              {FIGURES.map(([name]) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {agents.map((row) => (
              <tr key={row.agent}>
                <td>{row.agent}</td>
                {FIGURES.map(([name, show]) => (
                  <td key={name}>{show(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
      <h3>Jobs</h3>
      <div>
        {jobs.map(({ issue, pr, title, outcome, spend }) => (
          <Folded
            key={pr ?? issue}
            title={
              <>
                <span className="title">
                  #{pr ?? issue} {title}
                </span>
                <span className="quiet">{cost(spend)}</span>
                <Badge tone={OUTCOME_TONES[outcome]}>{outcome}</Badge>
              </>
            }
          >
            <JobTimeline repo={repo} number={pr ?? issue ?? 0} />
          </Folded>
        ))}
      </div>
    </section>
  );
}

function Charts({
  by,
  labels,
  rows,
  total,
}: {
  by: string;
  labels: string[];
  rows: Figures[];
  total: Figures;
}): ReactNode {
  const unit = (['dollars', 'tokens'] as const).find((name) => total.spend[name] > 0) ?? 'turns';
  const spent = rows.map(({ spend }) => Number(spend[unit].toFixed(2)));
  const outcomes = (['merged', 'closed', 'parked'] as const).map((label) => ({
    label,
    colour: `${OUTCOME_TONES[label]}-fill`,
    values: rows.map((row) => row[label]),
  }));
  return (
    <div className="pair">
      <Bars title={`Outcomes by ${by}`} labels={labels} series={outcomes} isCount />
      <Bars
        title={`Spend by ${by}, in ${unit}`}
        labels={labels}
        series={[{ label: unit, colour: 'busy-fill', values: spent }]}
        isCount={unit !== 'dollars'}
      />
    </div>
  );
}

function JobTimeline({ repo, number }: { repo: string; number: number }): ReactNode {
  const loaded = useAnswer<JobDetail>(pathOf('job', { repo, number }));
  return <Awaited loaded={loaded}>{(detail) => <Timeline detail={detail} />}</Awaited>;
}
