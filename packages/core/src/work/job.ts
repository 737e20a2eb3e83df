// A job is an issue with its pull request, or a pull request alone. Every decision about one is made from this.

import type { IssueSnapshot, Pull, PullSnapshot } from '../model/snapshot.ts';
import type { ReviewBot } from '../ports/review-bot.ts';
import type { Config, ConfigReading } from '../rules/config/config.ts';
import type { Claim } from '../rules/protocol/claims.ts';
import type { Conversation } from '../rules/protocol/conversation.ts';
import type { Post } from '../rules/protocol/post.ts';
import { includesName, mayCheckOut } from '../rules/protocol/trust.ts';
import type { Assessment } from '../rules/readiness/assess.ts';
import type { AssessOptions } from '../rules/readiness/facts.ts';
import type { BotReview } from './bot/review.ts';
import type { LaunchLog, LogPlace, Runner, RunnersLaunch } from './launch-records.ts';
import type { Materials } from './materials.ts';

/** The period of the launches of `pr review`, which parks nothing and so starts no period itself. */
export const REVIEW_PERIOD = 'pr-review';

/** What all the jobs of one command share. */
export interface RunContext {
  repo: string;
  defaultBranch: string;
  runner: Runner;
  /** Differs from one start to the next. */
  startId: string;
  /** The bot that `review-bot` names, and the pace at which it is watched. */
  reviewBot?(config: Config): ReviewBot;
  intervalMs?: number;
  /** When this command last saw the default branch move, by the forge's clock. */
  baseMovedAt?: number;
  /** Set where every turn is launched in the sandbox. No other command takes a turn on a contribution. */
  isContained?: boolean;
  config(): Config;
  assess(snapshot: PullSnapshot, reading: ConfigReading, options: AssessOptions): Assessment;
}

/** Which job, and what the operator or the queue has said of it. */
export interface JobRef {
  /** The issue's, else the pull request's. */
  number: number;
  /** Its pull request, where the lists show one. */
  pull: number | null;
  /** The queue has just offered it. */
  isPicked?: boolean;
  /** The operator named it, so its pull request is the executor's whoever opened it. */
  isGiven?: boolean;
  /** The operator has said stop. */
  isReleasing?: boolean;
}

export interface OpenPull extends Assessment {
  snapshot: PullSnapshot;
}

interface Lease {
  /** Where this runner writes its launch records. Null once that thread has left the repository. */
  place: LogPlace | null;
  /** What it writes as their period. */
  period: string;
  /** The logs that can hold the job: those on the issue and those on the pull request. */
  logs: LaunchLog[];
  /** The copies of leases that stand on the issue. */
  copies: Post[];
  /** A post that may hold it too, in a form that only a later release can read. */
  unreadable: Post | null;
}

export interface Job {
  run: RunContext;
  ref: JobRef;
  config: Config;
  /** By the forge's clock. */
  now: number;
  /** Null for a pull request alone. */
  issue: IssueSnapshot | null;
  open: OpenPull | null;
  /** A pull request of the job that has ended, and has not been dealt with. */
  ended: Pull | null;
  /** The newest pull request that has been dealt with, or 0. */
  history: number;
  /** Where the executor's work goes. */
  branch: string;
  conversation: Conversation | null;
  /** The logs on the job's own thread: the issue, if it has one. */
  logs: LaunchLog[];
  lease: Lease;
  /** Whether a runner has left a record or a park on it. People use the same labels on other work. */
  hasBeenWorkedOn: boolean;
  /** Each park starts a new period, with a fresh count. */
  period: string;
  /** The period's launches in `logs`. */
  launches: RunnersLaunch[];
  /** All that count toward `issue-budget`: those of `pr review` too. */
  budgeted: RunnersLaunch[];
  claims: Claim[];
  /** Of an issue that was split. */
  openParts: number[];
  /** The pull request that is to be merged first, where this one waits to be brought up to date. */
  ahead?: number;
  /** Null without a review bot. */
  review: BotReview | null;
  /** These two are read only when a turn needs them. */
  hasWorkflows: boolean;
  materials: Materials | null;
  /** The token's own login, read only where a post holds commands. */
  viewer?: string | null;
}

/** Where the people who follow this work read: the pull request, else the issue. */
export function threadOf({ open, review, ref }: Job): number {
  return (open ?? review)?.snapshot.pull.number ?? ref.number;
}

export function urlOf({ open, review, issue, ended }: Job): string | null {
  return (open ?? review)?.snapshot.pull.url ?? issue?.issue.url ?? ended?.url ?? null;
}

/** Whether its pull request is a fork's or an outsider's. */
export function isContribution({ open, config }: Job): boolean {
  return open !== null && !mayCheckOut(open.snapshot.pull, config);
}

/** Without it, `gate` stands in. */
export function hasCi({ open, hasWorkflows, config }: Job): boolean {
  return open
    ? open.ci.checks.some((check) => check.state !== 'skipped')
    : hasWorkflows || config.localCi !== null;
}

export function isParked({ issue, open, config }: Job): boolean {
  return [issue?.issue, open?.snapshot.pull].some(
    (item) => item && includesName(item.labels, config.blockedLabel),
  );
}
