import type { Figures, JobDetail } from '@agent-loop/core/internal';
import { type ReactNode, useState } from 'react';
import type { RepoReport } from '../api.ts';
import { Charts } from './charts.tsx';
import { pathOf, useAnswer } from './client.ts';
import { Timeline } from './evidence.tsx';
import { OUTCOME_TONES } from './jobs.ts';
import { Awaited, Badge, Choice, Empty, Folded, Wide } from './parts.tsx';
import { cost, span } from './words.ts';

const PERIODS = [1, 7, 30];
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
      <Choice
        options={PERIODS}
        chosen={days}
        nameOf={(period) => (period === 1 ? '24 hours' : `${period} days`)}
        onChoose={setDays}
      />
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
  const { total, agents, jobs, isPartial } = report;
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
      <Charts report={report} />
      <Wide>
        <table className="agents">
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

function JobTimeline({ repo, number }: { repo: string; number: number }): ReactNode {
  const loaded = useAnswer<JobDetail>(pathOf('job', { repo, number }));
  return <Awaited loaded={loaded}>{(detail) => <Timeline detail={detail} />}</Awaited>;
}
