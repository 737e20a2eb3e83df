import type { Brief, BriefFinding, Section } from '../model/brief.ts';
import type { Finding } from '../model/finding.ts';
import { clip } from '../rules/text/excerpts.ts';
import { visibleText } from '../rules/text/visible-text.ts';

const MAX_TEXT_LENGTH = 10_000;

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
  const shown = { ...finding, body: visibleText(clip(finding.body, MAX_TEXT_LENGTH)) };
  // Half a patch would mislead.
  return suggestion === null || suggestion.length > MAX_TEXT_LENGTH ? shown : { ...shown, suggestion };
}
