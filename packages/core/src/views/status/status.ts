// What `agent-loop status --json` prints. Times are ISO 8601.

import type { Owner } from '../../model/reason.ts';
import type { Role } from '../../model/roles.ts';
import type { Total } from '../../rules/budgets/budget.ts';
import type { Budget } from '../../rules/config/config.ts';
import type { ShownApprovable } from '../../rules/protocol/approvable.ts';

export interface StatusItem {
  loop: 'issues' | 'pr-review' | 'greploop';
  issue: number | null;
  pr: number | null;
  title: string;
  url: string | null;
  /** `stuck`: only the operator can mend it. `silent`: a role's turn that nobody is taking. */
  state: 'question' | 'ready' | 'stuck' | 'working' | 'waiting' | 'silent' | 'parked';
  turn: Owner;
  /** The last thing that happened to it. */
  since: string | null;
  message: string;
  replyWith?: string;
  /** Its pull request's. */
  head?: string;
  /** What `approve` would approve, and the hash of that. */
  approval?: ShownApprovable;
  /** The tally of its checks: `proof: 2 shown, 1 kept`. */
  proof?: string;
  beforeMerge?: string[];
  /** That one of `beforeMerge` which says that the gates pass on the merge with its base. */
  baseTested?: string;
  flags?: string[];
  /** How many commits of its base it lacks; null when the forge does not say. */
  behind?: number | null;
  rounds: number;
  maxRounds: number;
  spend: Total;
}

export interface Status {
  version: 1;
  repo: string;
  takenAt: string;
  needsYou: StatusItem[];
  inProgress: StatusItem[];
  parked: StatusItem[];
  silentRoles: Role[];
  /** Issues that could start now. */
  queued: number[];
  /** The first open issues that nobody has begun, each with what holds it back. */
  queue: { issue: number; title: string; url: string; heldBy: string | null }[];
  /** Outsiders' issues that wait for `approve`. With a `pick-label`, only those that have it. */
  toApprove: number[];
  /** Contributors' pull requests that were never approved, newest first. Only with `contain: on`. */
  contributions?: { pr: number; title: string; url: string }[];
  /** Work that is under way too, beyond what one look reads. */
  unread: number[];
  spend: { listed: Total; thisMachineToday: Total; dailyBudget: Budget };
  pausedAgents: { agent: string; until: string; reason: string }[];
  quota: { limit: number; remaining: number; resetsAt: string } | null;
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
