import * as z from 'zod';

export const findingSchema = z.object({
  /** Unique within one review, and meaningless outside it. */
  id: z.string(),
  path: z.string(),
  /** Both lines are 0 for a finding that names none. */
  startLine: z.number(),
  endLine: z.number(),
  /** `old` lines are those of the file before the branch changed it. */
  side: z.enum(['old', 'new']),
  severity: z.enum(['P0', 'P1', 'P2']),
  isSecurity: z.boolean(),
  body: z.string(),
  suggestion: z.string().nullable(),
  /** Its bot never gives a score. So it is triaged once whatever its level, and stays listed after its fix. */
  hasNoScore: z.boolean().optional(),
});

/** One thing that a reviewer says is wrong. */
export type Finding = z.infer<typeof findingSchema>;

const SEVERITY_RANK = { P0: 1, P1: 2, P2: 3 } as const;

/** Security, P0, P1, P2. Equals keep the reviewer's order. */
export function inTriageOrder(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (left, right) =>
      Number(right.isSecurity) - Number(left.isSecurity) ||
      SEVERITY_RANK[left.severity] - SEVERITY_RANK[right.severity],
  );
}

export function isGrave(finding: Pick<Finding, 'severity' | 'isSecurity'>): boolean {
  return finding.isSecurity || finding.severity === 'P0';
}

export function isGraver(finding: Finding, than: Finding): boolean {
  if (finding.isSecurity && !than.isSecurity) return true;
  return SEVERITY_RANK[finding.severity] < SEVERITY_RANK[than.severity];
}

/** `P1`, or `P1 security`. */
export function levelOf({ severity, isSecurity }: Pick<Finding, 'severity' | 'isSecurity'>): string {
  return isSecurity ? `${severity} security` : severity;
}

/** `src/a.ts:3-5`. */
export function placeOf({
  path,
  startLine,
  endLine,
}: Pick<Finding, 'path' | 'startLine' | 'endLine'>): string {
  if (startLine === 0) return path;
  return endLine > startLine ? `${path}:${startLine}-${endLine}` : `${path}:${startLine}`;
}

const MAX_TITLE_LENGTH = 120;

/** The first line of the body, without its emphasis. */
export function titleOf({ body }: Pick<Finding, 'body'>): string {
  const [firstLine = ''] = body.trim().split('\n', 1);
  const title = firstLine.replaceAll('**', '').trim();
  return title.length > MAX_TITLE_LENGTH ? `${title.slice(0, MAX_TITLE_LENGTH)}…` : title;
}
