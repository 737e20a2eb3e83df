import type { ReactNode } from 'react';
import { JobCard } from './job-card.tsx';
import type { Job } from './jobs.ts';
import { Empty } from './parts.tsx';

export function NeedsYou({ jobs, atWork }: { jobs: Job[]; atWork: number }): ReactNode {
  if (jobs.length > 0)
    return jobs.map((job, index) => <JobCard key={job.key} job={job} isOpenAtFirst={index === 0} />);
  return (
    <Empty title="Nothing needs you">
      {atWork > 0 ? (
        <>
          Work is <a href="#at-work">under way</a>. Questions and ready pull requests appear here as they
          come.
        </>
      ) : (
        <>
          Start <code>agent-loop run</code> in a clone. Questions and ready pull requests then appear here.
        </>
      )}
    </Empty>
  );
}
