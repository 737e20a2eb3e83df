import type { Issue, Pull } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../../rules/config/config.ts';
import { closedIssues } from '../../rules/protocol/links.ts';
import { readPosts } from '../../rules/protocol/post.ts';
import { includesName, isTrusted } from '../../rules/protocol/trust.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { allLaunches, type LaunchRecord, readLaunchLogs } from '../../work/launch-records.ts';
import { countRounds, spendsOf, totalOfLaunches } from '../../work/limits.ts';
import { turnIdOf } from '../status/read-history.ts';
import { isoTime } from '../status/status.ts';
import { type PastJob, type Period, sumUp, type WorkReport } from './report.ts';

/** Each costs about five requests while it is not cached. */
const MAX_JOBS = 200;
/** What `recentlyClosedPulls` gives at most. */
const CLOSED_LIST_LENGTH = 100;
const UNKNOWN_AGENT = 'unknown';

interface ReportSources {
  repo: string;
  config: Config;
  /** The turns that this machine remembers. The forge's records name no agent. */
  launched: readonly { briefId: string; agent: string }[];
}

interface RecordedJob {
  job: Omit<PastJob, 'agent'>;
  launches: LaunchRecord[];
}

/** What became of the period's jobs and what they cost, from the forge's records. */
export async function readReport(
  forge: Forge,
  { repo, config, launched }: ReportSources,
  period: Period,
): Promise<WorkReport> {
  const [issues, open, closed] = await Promise.all([
    forge.openIssues(),
    forge.openPulls(),
    forge.recentlyClosedPulls(),
  ]);
  const labels = [config.inProgressLabel, config.blockedLabel, config.needsOperatorLabel];
  const isRecent = ({ updatedAt }: Issue | Pull): boolean => updatedAt >= period.since;
  const items = [
    ...[...open, ...closed].filter((pull) => isTrusted(pull.author, config)),
    ...issues.filter((issue) => labels.some((label) => includesName(issue.labels, label))),
  ].filter(isRecent);
  const newest = items.sort((left, right) => right.updatedAt - left.updatedAt).slice(0, MAX_JOBS);
  const recorded = oneForEachIssue(
    (await Promise.all(newest.map((item) => readRecordedJob(forge, repo, config, item)))).flat(),
  );

  const agents = new Map(launched.map(({ briefId, agent }) => [turnIdOf(briefId), agent]));
  const agentOf = (launch?: LaunchRecord): string => agents.get(turnIdOf(launch?.id ?? '')) ?? UNKNOWN_AGENT;
  const jobs = recorded.map(({ job, launches }) => ({
    ...job,
    agent: agentOf(launches.findLast(({ role }) => role === 'executor') ?? launches.at(-1)),
  }));
  const turns = recorded
    .flatMap(({ launches }) => launches)
    .flatMap((launch) =>
      spendsOf([launch]).map((spend) => ({ at: launch.at, agent: agentOf(launch), spend })),
    );
  const isPartial =
    items.length > MAX_JOBS || (closed.length >= CLOSED_LIST_LENGTH && closed.every(isRecent));
  return { version: 1, repo, since: isoTime(period.since), isPartial, ...sumUp(jobs, turns, period) };
}

/** An issue's records cover all of its pull requests, so the newest stands for the job. */
function oneForEachIssue(recorded: RecordedJob[]): RecordedJob[] {
  const oldestFirst = recorded.toSorted((left, right) => (left.job.pr ?? 0) - (right.job.pr ?? 0));
  return [...new Map(oldestFirst.map((one) => [one.job.issue ?? one.job.pr, one])).values()];
}

async function readRecordedJob(
  forge: Forge,
  repo: string,
  config: Config,
  item: Issue | Pull,
): Promise<RecordedJob | []> {
  const pull = 'head' in item ? item : null;
  const [issueNumber] = pull ? closedIssues(pull.body, repo) : [item.number];
  const [issue, snapshot] = await Promise.all([
    issueNumber === undefined ? null : forge.issue(issueNumber),
    pull && forge.snapshot(pull.number, 'threads'),
  ]);
  const posts = [
    ...readPosts(issue?.comments ?? [], 'issue', config),
    ...readPosts(snapshot?.comments ?? [], 'comment', config),
  ];
  const launches = allLaunches(readLaunchLogs(posts));
  const [first] = launches;
  if (first === undefined) return [];
  const approval = posts.findLast(
    ({ kind, role, commit }) =>
      kind === 'approve' && role === 'reviewer' && commit !== null && pull?.head.startsWith(commit),
  );
  const isParked = [item, issue?.issue].some((one) => includesName(one?.labels ?? [], config.blockedLabel));
  const openOutcome = isParked ? 'parked' : 'open';
  return {
    launches,
    job: {
      issue: issue?.issue.number ?? null,
      pr: pull?.number ?? null,
      title: visibleText(item.title),
      url: item.url,
      outcome: item.state === 'open' ? openOutcome : item.state,
      at: isoTime(pull?.closedAt ?? item.updatedAt),
      rounds: countRounds(launches),
      timeToReadyMs: approval ? Math.max(0, approval.createdAt - first.at) : null,
      spend: totalOfLaunches(launches),
    },
  };
}
