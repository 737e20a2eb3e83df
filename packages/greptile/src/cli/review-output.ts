import { type Finding, type LocalReview, OutsideCallError } from '@agent-loop/core/internal';
import * as z from 'zod';
import { warningsOf } from './failures.ts';
import { type GreptileCall, MAX_OUTPUT_MB } from './program.ts';

const MAX_COMMENTS = 2000;

const line = z.number().int().nonnegative().nullish();
const prose = z.string().nullish();

const commentSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  path: z.string().min(1),
  startLine: line,
  endLine: line,
  side: z.enum(['old', 'new']).nullish(),
  // A level that we do not know is triaged last, like the CLI's own default.
  severity: z
    .string()
    .toUpperCase()
    .pipe(z.enum(['P0', 'P1', 'P2']))
    .catch('P2'),
  securityIssue: z.boolean().nullish(),
  body: z.string(),
  suggestion: prose,
});

const outputSchema = z.object({
  summary: prose,
  confidence: z.number().min(0).max(5).nullish(),
  confidenceReasoning: prose,
  securitySummary: prose,
  comments: z.array(z.unknown()).max(MAX_COMMENTS).pipe(z.array(commentSchema)),
});

/** The output of `review --json` or `review show --json`. What cannot be read is an error, never "no comments". */
export function readReview(result: GreptileCall): LocalReview {
  if (result.isCut) throw unreadable(`is too large, over ${MAX_OUTPUT_MB} MB`, 'review a smaller branch');
  const json = parseJson(result.stdout);
  if (json === undefined) throw unreadable('is not valid JSON');
  const parsed = outputSchema.safeParse(json);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw unreadable(
      `is not a review that can be used (${issue?.path.join('.') || 'JSON'}: ${issue?.message})`,
    );
  }
  const { summary, confidence, confidenceReasoning, securitySummary, comments } = parsed.data;
  return {
    findings: findingsOf(comments),
    confidence: confidence ?? null,
    summary: [confidenceReasoning, summary, securitySummary].filter((text) => text?.trim()).join('\n\n'),
    warnings: warningsOf(result),
  };
}

function findingsOf(comments: z.infer<typeof commentSchema>[]): Finding[] {
  const ids = new Set<string>();
  return comments.map((comment, index) => {
    const first = comment.startLine ?? comment.endLine ?? 0;
    const last = comment.endLine ?? first;
    let id = String(comment.id ?? `${comment.path}:${first}:${index}`);
    while (ids.has(id)) id += `-${index}`;
    ids.add(id);
    return {
      id,
      path: comment.path,
      startLine: Math.min(first, last),
      endLine: Math.max(first, last),
      side: comment.side ?? 'new',
      severity: comment.severity,
      isSecurity: comment.securityIssue ?? false,
      body: comment.body,
      suggestion: comment.suggestion ?? null,
    };
  });
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

function unreadable(problem: string, fix = 'run greploop again to fetch it anew'): OutsideCallError {
  return new OutsideCallError(
    `greptile's output ${problem}, so the branch is left as it is: ${fix}`,
    'refused',
  );
}
