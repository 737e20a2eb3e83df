import type { Section } from '../../model/brief.ts';
import type { IssueSnapshot, Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config, ConfigReading } from '../../rules/config/config.ts';
import { type Claim, readClaims } from '../../rules/protocol/claims.ts';
import { type Conversation, readIssueConversation } from '../../rules/protocol/conversation.ts';
import { type Post, readPosts } from '../../rules/protocol/post.ts';
import { type Assessment, type AssessOptions, mayCheckOut } from '../../rules/readiness/assess.ts';
import { keyOfCheck } from '../../rules/readiness/ci.ts';
import { readRules } from '../../tasks/rules.ts';
import { allLaunches, type LaunchLog, type Runner, readLaunchLogs } from '../../work/launch-records.ts';
import type { Journal } from './journal.ts';

/** What all the issues of one run share. */
export interface Desk {
  repo: string;
  defaultBranch: string;
  runner: Runner;
  /** Differs from one start to the next. */
  startId: string;
  /** The bot that `review-bot` names, and the pace at which it is watched. */
  reviewBot?: ReviewBot;
  intervalMs?: number;
  config(): Config;
  assess(snapshot: PullSnapshot, reading: ConfigReading, options: AssessOptions): Assessment;
}

/** One issue with its pull request, or a pull request that has no issue. */
export interface Subject {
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

export interface Situation {
  desk: Desk;
  subject: Subject;
  config: Config;
  /** By the forge's clock. */
  now: number;
  /** Null when the subject is a pull request. */
  issue: IssueSnapshot | null;
  open: OpenPull | null;
  /** A pull request of the subject that has ended, and has not been dealt with. */
  ended: Pull | null;
  /** The newest pull request that has been dealt with, or 0. */
  history: number;
  /** Branches whose work has been merged, so they are not built on again. */
  mergedBranches: string[];
  conversation: Conversation | null;
  logs: LaunchLog[];
  /** Whether a runner has left a record or a park on it. People use the same labels on other work. */
  hasBeenWorkedOn: boolean;
  /** Each park starts a new period, with a fresh count. */
  period: string;
  launches: ReturnType<typeof allLaunches>;
  claims: Claim[];
  /** Read only when a job needs them. */
  hasWorkflows: boolean;
  materials: Materials | null;
}

export interface Materials {
  rules: Section[];
  /** By the key of a failed check. */
  logs: Record<string, string | null>;
}

export async function readSituation(
  forge: Forge,
  desk: Desk,
  subject: Subject,
  journal: Journal,
): Promise<Situation> {
  const config = desk.config();
  const { job } = journal;
  const [{ issue, snapshot, pulls }, rules] = await Promise.all([
    readThreads(forge, config, subject.number, subject.pull ?? journal.pull),
    needsBrief(journal) ? readRules(forge, config) : null,
  ]);
  const isOpen = snapshot?.pull.state === 'open' && mayCheckOut(snapshot.pull, config);
  const open = isOpen
    ? { snapshot, ...desk.assess(snapshot, { kind: 'read', config }, { laggingSince: journal.laggingSince }) }
    : null;

  const comments = issue?.comments ?? snapshot?.comments ?? [];
  const posts = readPosts(comments, 'issue', config);
  const logs = readLaunchLogs(posts);
  const parkId = posts.findLast((post) => post.marker?.kind === 'park')?.id ?? 0;
  const isTakenUpAgain =
    issue?.issue.state === 'open' && (issue.issue.wasReopened || subject.isGiven) && subject.isPicked;
  const history = Math.max(
    historyOf(posts, logs),
    ...(isTakenUpAgain ? pulls.filter(isMerged).map((pull) => pull.number) : []),
  );
  const claims = readClaims(comments, config).filter((claim) => claim.id > parkId);
  // A claim made after a pull request had ended belongs to another attempt.
  const isNews = (pull: Pull): boolean =>
    pull.state !== 'open' && pull.number > history && pull.updatedAt >= (claims.at(-1)?.createdAt ?? 0);
  const period = `${parkId}-${history}`;
  return {
    desk,
    subject,
    config,
    now: forge.now(),
    issue,
    open,
    ended: open ? null : (pulls.findLast(isNews) ?? null),
    history,
    mergedBranches: pulls.filter(isMerged).map((pull) => pull.branch),
    conversation: open?.conversation ?? (issue && readIssueConversation(issue, config)),
    logs,
    hasBeenWorkedOn: logs.length > 0 || parkId > 0,
    period,
    launches: allLaunches(logs).filter((launch) => launch.period === period),
    claims,
    hasWorkflows:
      snapshot?.hasWorkflows ?? (job?.result && config.gate !== null ? await forge.hasWorkflows() : true),
    materials: rules && { rules, logs: job?.task === 'address' && open ? await readLogs(forge, open) : {} },
  };
}

export function needsBrief({ job }: Journal): boolean {
  return job !== null && job.task !== 'gate' && job.brief === null && job.checkout.phase === 'ready';
}

function isMerged(pull: Pull): boolean {
  return pull.state === 'merged';
}

function historyOf(posts: Post[], logs: LaunchLog[]): number {
  const parked = posts.map(({ marker }) =>
    marker?.kind === 'park' && typeof marker.closed === 'number' ? marker.closed : 0,
  );
  return [...parked, ...allLaunches(logs).map((launch) => launch.after ?? 0)].reduce(
    (most, number) => Math.max(most, number),
    0,
  );
}

interface Threads {
  issue: IssueSnapshot | null;
  snapshot: PullSnapshot | null;
  /** Lowest number first. */
  pulls: Pull[];
}

async function readThreads(
  forge: Forge,
  config: Config,
  number: number,
  known: number | null,
): Promise<Threads> {
  const first = known === null ? null : await forge.snapshot(known);
  const linked = first?.linkedIssue?.issue.number === number ? first.linkedIssue : null;
  const issue = linked ?? (known === number ? null : await forge.issue(number));
  const pulls = first ? [first.pull] : [];
  if (first?.pull.state === 'open' || issue === null) return { issue, snapshot: first, pulls };

  // The lists can lag, and a body can lose its closing line. The branch in the launch records cannot.
  const branch = allLaunches(readLaunchLogs(readPosts(issue.comments, 'issue', config))).at(-1)?.branch;
  pulls.push(...(branch === undefined ? [] : await forge.pullsFrom(branch)));
  const open = pulls.find((pull) => pull.state === 'open');
  const snapshot = open ? await forge.snapshot(open.number) : first;
  if (snapshot) pulls.push(snapshot.pull);
  return { issue, snapshot, pulls: pulls.sort((left, right) => left.number - right.number) };
}

async function readLogs(forge: Forge, { ci }: OpenPull): Promise<Materials['logs']> {
  const failed = ci.checks.filter((check) => check.state === 'failed');
  return Object.fromEntries(
    await Promise.all(failed.map(async (check) => [keyOfCheck(check), await forge.checkLog(check)])),
  );
}

/** Where the people who follow this work read: the pull request, else the issue. */
export function threadOf({ open, subject }: Situation): number {
  return open?.snapshot.pull.number ?? subject.number;
}

export function urlOf({ open, issue, ended }: Situation): string | null {
  return open?.snapshot.pull.url ?? issue?.issue.url ?? ended?.url ?? null;
}
