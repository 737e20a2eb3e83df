import type { Status } from '@agent-loop/core/internal';
import type { ReactNode } from 'react';
import { JobCard } from './job-card.tsx';
import type { Job } from './jobs.ts';
import { Badge, Empty, Link } from './parts.tsx';
import { dateAndTime, sentence } from './words.ts';

/** A browser holds only a few connections to one server, and each live output asks every second. */
const OPEN_TURNS = 4;

export function AtWork({ jobs, statuses }: { jobs: Job[]; statuses: Status[] }): ReactNode {
  const queues = statuses.filter(({ queue = [] }) => queue.length > 0);
  // Pauses are the machine's, so every repository has the same.
  const pauses = statuses[0]?.pausedAgents ?? [];
  return (
    <>
      {pauses.map(({ agent, until, reason }) => (
        <p className="notice ask" key={agent}>
          {agent} is paused until {dateAndTime(until)}: {reason}.
        </p>
      ))}
      {statuses.flatMap(({ repo, silentRoles }) =>
        silentRoles.map((role) => (
          <p className="notice bad" key={`${repo} ${role}`}>
            Nobody is taking the {role}’s turns in {repo}. Is <code>agent-loop run</code> going?
          </p>
        )),
      )}
      {jobs.map((job, index) => (
        <JobCard key={job.key} job={job} isOpenAtFirst={job.item.state === 'working' && index < OPEN_TURNS} />
      ))}
      {jobs.length === 0 && (
        <Empty title="No agent is at work">
          <code>agent-loop run</code> takes the next issue of the queue.
        </Empty>
      )}
      {queues.map(({ repo, queue = [] }) => (
        <section key={repo} className="panel" aria-label={`Queue of ${repo}`}>
          <h2>Queue of {repo}</h2>
          <ul className="rows">
            {queue.map(({ issue, title, url, heldBy }) => (
              <li key={issue}>
                <span className="title">
                  <Link href={url}>#{issue}</Link> {title}
                </span>
                {heldBy === null ? (
                  <Badge tone="busy">Can start</Badge>
                ) : (
                  <span className="quiet">{sentence(heldBy)}</span>
                )}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
