import type { IssueSnapshot, Pull, PullSnapshot } from '../model/snapshot.ts';
import type { Forge } from '../ports/forge.ts';
import type { Config } from '../rules/config/config.ts';
import { readClaims } from '../rules/protocol/claims.ts';
import { isTakenUp } from '../rules/protocol/contribution.ts';
import { readIssueConversation } from '../rules/protocol/conversation.ts';
import { type Post, readPosts } from '../rules/protocol/post.ts';
import { mayCheckOut } from '../rules/protocol/trust.ts';
import { readAhead, withBase } from './base/read-base.ts';
import { type Job, type JobRef, REVIEW_PERIOD, type RunContext } from './job.ts';
import type { Journal } from './journal.ts';
import {
  allLaunches,
  findUnreadableRecord,
  isLeaseCopy,
  type LaunchLog,
  readLaunchLogs,
} from './launch-records.ts';
import { executorsLaunches } from './ownership.ts';
import { stageOfJob } from './proposals.ts';

const MAX_SLUG_WORDS = 6;

/** What the forge shows of one job. */
export interface JobThreads {
  issue: IssueSnapshot | null;
  snapshot: PullSnapshot | null;
  /** Lowest number first. */
  pulls: Pull[];
}

export async function readJob(forge: Forge, run: RunContext, ref: JobRef, journal: Journal): Promise<Job> {
  const threads = await readThreads(forge, run.config(), ref.number, ref.pull ?? journal.pull);
  const snapshot = threads.snapshot && (await withBase(forge, threads.snapshot, run.config()));
  const job = jobFrom({ ...threads, snapshot }, run, ref, journal, forge.now());
  const isShipping = job.open === null && journal.turn?.result && job.config.gate !== null;
  const isToStart = job.open === null && journal.turn === null && (ref.isPicked || job.claims.length > 0);
  return {
    ...job,
    openParts: await readOpenParts(forge, job),
    ahead: await readAhead(forge, job, journal),
    hasWorkflows: isShipping ? await forge.hasWorkflows() : job.hasWorkflows,
    branch: isToStart ? await findOwnBranch(forge, job) : job.branch,
  };
}

export function jobFrom(
  threads: JobThreads,
  run: RunContext,
  ref: JobRef,
  journal: Journal,
  now: number,
): Job {
  const { issue, snapshot, pulls } = threads;
  const config = run.config();
  const isOpen =
    snapshot?.pull.state === 'open' &&
    (mayCheckOut(snapshot.pull, config) ||
      (snapshot.pull.number === ref.number && isTakenUp(snapshot, config)));
  const open = isOpen
    ? { snapshot, ...run.assess(snapshot, { kind: 'read', config }, { laggingSince: journal.laggingSince }) }
    : null;

  const comments = issue?.comments ?? snapshot?.comments ?? [];
  const posts = readPosts(comments, issue ? 'issue' : 'comment', config);
  const besides =
    issue && snapshot?.pull.state === 'open' ? readPosts(snapshot.comments, 'comment', config) : [];
  const logs = readLaunchLogs(posts);
  const otherLogs = readLaunchLogs(besides);
  const park = posts.findLast((post) => post.marker?.kind === 'park');
  const merged = pulls.filter((pull) => pull.state === 'merged');
  const isTakenUpAgain =
    issue?.issue.state === 'open' && (issue.issue.wasReopened || ref.isGiven) && ref.isPicked;
  const history = Math.max(
    historyOf(posts, logs),
    ...(isTakenUpAgain ? merged.map((pull) => pull.number) : []),
  );
  const claims = readClaims(comments, config).filter((claim) => claim.id > (park?.id ?? 0));
  const period = `${park?.id ?? 0}-${history}`;
  const branches = executorsLaunches(logs).map((launch) => launch.branch);

  // A claim made after a pull request had ended belongs to another attempt.
  const isNews = (pull: Pull): boolean =>
    pull.state !== 'open' && pull.number > history && pull.updatedAt >= (claims.at(-1)?.createdAt ?? 0);
  // A person who closes a pull request of their own leaves the issue free. A 0.2 executor records no branch.
  const isExecutors = (pull: Pull): boolean =>
    branches.length > 0 ? branches.includes(pull.branch) : claims.length > 0;
  const endsJob = (pull: Pull): boolean =>
    pull.state === 'merged' || issue?.issue.state !== 'open' || isExecutors(pull);
  const earlier = branches.at(-1);
  // The branch of an earlier attempt is carried on, whatever the title says now, unless it was merged.
  const carriedOn = merged.some((pull) => pull.branch === earlier) ? undefined : earlier;
  return {
    run,
    ref,
    config,
    now,
    issue,
    open,
    ended: open ? null : (pulls.filter(endsJob).findLast(isNews) ?? null),
    history,
    branch:
      open?.snapshot.pull.branch ?? carriedOn ?? newBranch(ref.number, issue?.issue.title ?? '', history),
    conversation: open?.conversation ?? (issue && readIssueConversation(issue, config)),
    logs,
    lease: {
      place:
        issue || snapshot?.pull.number === ref.number
          ? { number: ref.number, isPull: issue === null, runner: run.runner, logs }
          : null,
      period,
      logs: [...logs, ...otherLogs],
      copies: posts.filter(({ marker }) => isLeaseCopy(marker)),
      unreadable: findUnreadableRecord([...posts, ...besides]),
    },
    hasBeenWorkedOn: logs.length > 0 || park !== undefined,
    period,
    launches: allLaunches(logs).filter((launch) => launch.period === period),
    budgeted: allLaunches([...logs, ...otherLogs]).filter((launch) =>
      launch.period === REVIEW_PERIOD ? launch.at >= (park?.createdAt ?? 0) : launch.period === period,
    ),
    claims,
    openParts: [],
    review: null,
    hasWorkflows: snapshot?.hasWorkflows ?? true,
    materials: null,
  };
}

async function readOpenParts(forge: Forge, job: Job): Promise<number[]> {
  const stage = stageOfJob(job);
  const parts = stage?.kind === 'split' ? stage.parts : [];
  const states = await Promise.all(parts.map((part) => forge.stateOf(part)));
  return parts.filter((_, place) => states[place] === 'open');
}

function newBranch(number: number, title: string, history: number): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]{1,20}/g) ?? ['work'];
  return [
    'issue',
    number,
    ...words.slice(0, MAX_SLUG_WORDS),
    ...(history > 0 ? ['after', history] : []),
  ].join('-');
}

/** A branch that exists, and that no launch record names, is somebody else's. */
async function findOwnBranch(forge: Forge, { branch, logs }: Job): Promise<string> {
  if (executorsLaunches(logs).at(-1)?.branch === branch) return branch;
  let name = branch;
  for (let count = 2; (await forge.branchHead(name)) !== null; count++) name = `${branch}-${count}`;
  return name;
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

async function readThreads(
  forge: Forge,
  config: Config,
  number: number,
  known: number | null,
): Promise<JobThreads> {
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
