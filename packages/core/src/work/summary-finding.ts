import type { Finding } from '../model/finding.ts';

/** Stands in for a path, for the finding that is a review's summary. */
export const SUMMARY_PATH = '(summary)';

/** A summary is triaged like a finding, so that a concrete failure in it is fixed like one. */
export function summaryFinding(summary: string, others: readonly Finding[]): Finding {
  let id = 'summary';
  while (others.some((finding) => finding.id === id)) id += '-text';
  const place = { path: SUMMARY_PATH, startLine: 0, endLine: 0, side: 'new' } as const;
  return { id, ...place, severity: 'P2', isSecurity: false, body: summary, suggestion: null };
}
