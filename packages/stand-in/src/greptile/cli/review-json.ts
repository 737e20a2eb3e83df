export interface CliComment {
  path: string;
  line: number;
  endLine?: number;
  body: string;
  id?: string;
  side?: 'old' | 'new';
  /** Default P1. */
  severity?: 'P0' | 'P1' | 'P2';
  securityIssue?: boolean;
  suggestion?: string;
}

export interface CliReview {
  comments?: CliComment[];
  confidence?: number | null;
  summary?: string;
  confidenceReasoning?: string;
  warnings?: string[];
}

/** One line, with the keys of version 3 of the CLI. */
export function reviewJson({ comments = [], confidence, summary, confidenceReasoning }: CliReview): string {
  const json = JSON.stringify({
    summary: summary ?? null,
    confidence: confidence ?? null,
    confidenceReasoning: confidenceReasoning ?? null,
    securitySummary: null,
    instructions: null,
    comments: comments.map((comment, index) => ({
      id: comment.id ?? `${comment.path}:${comment.line}:${index}`,
      path: comment.path,
      startLine: comment.line,
      endLine: comment.endLine ?? comment.line,
      side: comment.side ?? 'new',
      severity: comment.severity ?? 'P1',
      securityIssue: comment.securityIssue ?? false,
      category: 'comment',
      body: comment.body,
      verifiedEvidence: null,
      suggestion: comment.suggestion ?? null,
      hunk: null,
    })),
  });
  return `${json}\n`;
}
