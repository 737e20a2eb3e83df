import type { Status } from '@agent-loop/core/internal';
import type { ReactNode } from 'react';
import { JobCard } from './job-card.tsx';
import type { Job } from './jobs.ts';
import { Badge, Empty, Link } from './parts.tsx';

/** A browser holds only a few connections to one server, and each live output asks every second. */
const OPEN_TURNS = 4;

export function AtWork({
  jobs,
  statuses,
  isWhole,
}: {
  jobs: Job[];
  statuses: Status[];
  isWhole: boolean;
}): ReactNode {
  const queues = statuses.filter(({ queue = [] }) => queue.length > 0);
  return (
    <>
      {jobs.map((job, index) => (
        <JobCard key={job.key} job={job} isDue={job.item.state === 'working' && index < OPEN_TURNS} />
      ))}
      {jobs.length === 0 && isWhole && (
        <Empty title="No agent is at work">
          <code>agent-loop run</code> takes the next issue of the queue.
        </Empty>
      )}
      {queues.map(({ repo, queue = [], toApprove }) => (
        <section key={repo} className="panel" aria-label={`Queue of ${repo}`}>
          <h2>Queue of {repo}</h2>
          <ul className="rows">
            {queue.map((row) => (
              <QueueRow key={row.issue} {...row} isToApprove={toApprove.includes(row.issue)} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function QueueRow({
  issue,
  title,
  url,
  heldBy,
  isToApprove,
}: Status['queue'][number] & { isToApprove: boolean }): ReactNode {
  const held = isToApprove ? <Badge tone="ask">To approve</Badge> : <Badge tone="calm">Held</Badge>;
  return (
    <li>
      <div className="title">
        <Link href={url}>#{issue}</Link> {title}
        {heldBy !== null && (
          <p className="quiet">
            {isToApprove ? 'An outsider wrote it, so it waits for you.' : `It ${heldBy}.`}
          </p>
        )}
      </div>
      {heldBy === null ? <Badge tone="busy">Can start</Badge> : held}
    </li>
  );
}
