import type { Finding } from '../findings/finding.ts';
import type { Brief, BriefFinding, Section } from './brief.ts';

/** What the briefs about a reviewer's findings have in common. */
export interface FindingsJob extends Pick<Brief, 'id' | 'workdir' | 'title' | 'head' | 'pr' | 'issue'> {
  sections?: Section[];
}

export function briefFor(
  { id, workdir, title, head, pr, issue, sections = [] }: FindingsJob,
  content: Pick<Brief, 'task' | 'instructions' | 'findings'>,
): Brief {
  return { id, role: 'executor', workdir, title, head, pr, issue, sections, ...content };
}

export function briefFinding({ suggestion, ...finding }: Finding): BriefFinding {
  return suggestion === null ? finding : { ...finding, suggestion };
}
