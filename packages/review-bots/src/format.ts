import type { BotFinding, Check } from '@agent-loop/core/internal';

export type Severity = BotFinding['severity'];
/** One finding, without its place. */
export type Remark = Pick<BotFinding, 'severity' | 'isSecurity' | 'body' | 'suggestion'>;
export type Place = Pick<BotFinding, 'path' | 'startLine' | 'endLine'>;

export interface Reviewed {
  kind: 'reviewed';
  /** How many findings it says that it has posted or left open. */
  count: number;
  /** Those that are written out in the body, and have no thread. */
  findings?: (Remark & Place)[];
  /** By thread, where only the body gives the levels. */
  levels?: [thread: number, severity: Severity][];
  /** True when it can be written before the review's findings are. */
  mayGrow?: boolean;
}

/** What one post or check says. `commit` may be short, and each `reason` is our own sentence. */
export type Statement = { commit?: string } & (
  | Reviewed
  | { kind: 'running' | 'error' }
  | { kind: 'skipped' | 'out-of-credit' | 'unreadable'; reason: string }
  /** It has not reviewed the head, and will if it is asked. */
  | { kind: 'no-verdict'; reason: string }
);

/** All that is particular to one bot that gives no score. Text that it does not know is never `reviewed`. */
export interface BotFormat {
  name: string;
  /** Whole logins, in lower case. */
  logins: string[];
  trigger: string;
  /** Finds a request in the prose of a comment. */
  triggers: RegExp | null;
  /** The login to request a review from, where a comment does not start one. */
  reviewer?: string;
  ownsCheck(check: Check): boolean;
  /** The first comment of a thread; null when it is no open finding. */
  readThread(body: string): Remark | null;
  readPost(body: string, isReview: boolean): Statement[];
  /** A finished check. */
  readCheck?(check: Check): Statement[];
}

export const UNKNOWN_FORMAT: Statement = {
  kind: 'unreadable',
  reason: 'its review has a format that we do not know',
};
export const LOST_FINDINGS: Statement = {
  kind: 'unreadable',
  reason: 'its review lists findings that cannot be read',
};

/** No level is a P2. A level that we do not know blocks. */
export function severityOf(level: string | undefined): Severity {
  if (level === undefined || /^(?:p[2-4]|minor|trivial|info|nit|nitpick|medium|moderate|low)$/i.test(level))
    return 'P2';
  return /^(?:p0|critical)$/i.test(level) ? 'P0' : 'P1';
}
