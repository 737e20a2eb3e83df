import type { Issue, Pull } from '../../model/snapshot.ts';
import type { Milestone } from '../../ports/forge.ts';
import type { Config } from '../config/config.ts';
import type { TrustRules } from '../protocol/trust.ts';

export type QueueRules = TrustRules & Pick<Config, 'inProgressLabel' | 'blockedLabel' | 'pickLabel'>;

export interface QueueScope {
  /** A title, in any letter case. */
  milestone?: string;
  skip?: readonly number[];
  /** Issues named by the operator. They need no `pick-label`; no assignee or merged pull request holds them. */
  only?: readonly number[];
  /** Outsiders' issues whose text the operator has approved. */
  approved?: readonly number[];
  /** Stop at this many startable issues; the later ones are then in neither list. */
  limit?: number;
}

/** What the queue is decided from. */
export interface QueueFacts {
  /** `owner/repo`. */
  repo: string;
  /** The token's own login; null when it has none, or no issue has an assignee. */
  viewer: string | null;
  /** The open ones, lowest number first. */
  issues: readonly Issue[];
  openPulls: readonly Pull[];
  closedPulls: readonly Pull[];
  milestones: readonly Milestone[];
  /** Of dependencies that are in none of the lists. Null: it does not exist. */
  states: ReadonlyMap<number, 'open' | 'closed' | null>;
  /** The forge's own open "blocked by" links, by issue. */
  blockers: ReadonlyMap<number, readonly number[]>;
}

export type HoldReason = { message: string } & (
  | { code: 'skipped' | 'in-progress' | 'blocked' | 'auditor-report' | 'untrusted-author' | 'pick-label' }
  | { code: 'assigned' | 'sub-issues' }
  | { code: 'open-pull' | 'merged-pull'; pull: number }
  | { code: 'dependency' | 'missing-dependency' | 'cycle'; blocker: number }
  /** A fact is missing from `QueueFacts`. `readQueue` fetches it, and never returns this. */
  | { code: 'unread'; states: number[]; needsBlockers: boolean }
);

export interface HeldIssue {
  issue: Issue;
  reason: HoldReason;
}

export type MilestoneOutcome =
  { kind: 'wait'; blocker: number; pull: number | null } | { kind: 'move-on'; title: string };

export interface Queue {
  /** Lowest number first. */
  startable: Issue[];
  held: HeldIssue[];
  /** What will not clear without the operator, one line each. */
  notes: string[];
  /** Null without a milestone, while something is startable, and after the last milestone. */
  milestone: MilestoneOutcome | null;
}
