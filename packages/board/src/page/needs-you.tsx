import type { ReactNode } from 'react';
import { JobCard } from './job-card.tsx';
import type { Job } from './jobs.ts';
import { Empty } from './parts.tsx';

interface NeedsYouProps {
  jobs: Job[];
  atWork: number;
  /** Every job of every repository is read, and up to date. */
  isWhole: boolean;
}

export function NeedsYou({ jobs, atWork, isWhole }: NeedsYouProps): ReactNode {
  if (jobs.length > 0)
    return jobs.map((job, index) => <JobCard key={job.key} job={job} isDue={index === 0} />);
  if (!isWhole) return null;
  return (
    <Empty title="Nothing needs you" isGood>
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
