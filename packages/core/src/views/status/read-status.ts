import { type ListedJob, readOverview } from '../../loops/issues/overview.ts';
import { ROLES } from '../../model/roles.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { sumOf, totalOf } from '../../rules/budgets/budget.ts';
import { readDailySpend } from '../../rules/budgets/daily-spend.ts';
import { readPauses } from '../../rules/budgets/pauses.ts';
import type { Queue } from '../../rules/picking/queue.ts';
import { includesName, mayCheckOut } from '../../rules/protocol/trust.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { readJobQueue } from '../../work/approved-issues.ts';
import { leadOf } from '../../work/bot/lead.ts';
import type { Job, JobRef, RunContext } from '../../work/job.ts';
import { BLANK_JOURNAL } from '../../work/journal.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { findNeed, type Need } from '../../work/need.ts';
import { ownershipOf } from '../../work/ownership.ts';
import { readJob } from '../../work/read-job.ts';
import { type Clone, readGreploopItems } from './greploop-items.ts';
import { issueItem } from './issue-item.ts';
import { markOrphaned, type OrphanedTurn } from './orphaned-turn.ts';
import { reviewLoopItem } from './review-loop-item.ts';
import { markSilence } from './silence.ts';
import { isoTime, type Status, type StatusItem } from './status.ts';

/** Each costs about ten requests while it is not cached, and the quota is shared with the loops. */
const MAX_JOBS = 100;
const MAX_QUEUE_ROWS = 100;

/** The run of someone who only looks. No claim or launch is theirs, so every machine sees the same. */
export type Onlooker = Pick<RunContext, 'repo' | 'defaultBranch' | 'config' | 'assess' | 'reviewBot'>;

export function onlookersRun(onlooker: Onlooker): RunContext {
  return { ...onlooker, runner: { id: '', clone: '' }, startId: '' };
}

export function readAsOnlooker(forge: Forge, onlooker: Onlooker, ref: JobRef): Promise<Job> {
  return readJob(forge, onlookersRun(onlooker), ref, BLANK_JOURNAL);
}

export interface StatusPorts extends Pick<ForgePorts, 'forge' | 'store' | 'clock'> {
  /** The job's newest turn on this machine, if the process that launched it is gone. */
  orphanedTurn?(number: number): Promise<OrphanedTurn | null>;
}

/** What the lists show: the jobs, most urgent first, and the queue. */
export interface Lists {
  jobs: (JobRef & { stamp: string })[];
  queue: Queue;
  contributions?: Status['contributions'];
}

export interface JobReading {
  /** Null when it is over, or when no loop has anything to do with it. */
  item: StatusItem | null;
  launches: ReturnType<typeof allLaunches>;
}

/** What needs the operator, what is under way and what it cost, by the decisions that the loops make. */
export async function readStatus(
  ports: StatusPorts,
  onlooker: Onlooker,
  clone: Clone | null,
): Promise<Status> {
  const lists = await readLists(ports.forge, onlooker);
  const readings = await Promise.all(
    lists.jobs
      .slice(0, MAX_JOBS)
      .map(async (ref) => [ref.number, await readJobItem(ports.forge, onlooker, ref)] as const),
  );
  return statusFrom(ports, onlooker, { ...lists, readings: new Map(readings), clone });
}

export async function readLists(forge: Forge, onlooker: Onlooker): Promise<Lists> {
  const config = onlooker.config();
  const [entries, queue, pulls] = await Promise.all([
    readOverview(forge, onlooker.repo, config),
    readJobQueue(forge, config),
    config.contain ? forge.openPulls() : undefined,
  ]);
  const contributions = pulls
    ?.filter((pull) => !pull.isDraft && !mayCheckOut(pull, config))
    .filter(({ number }) => !entries.some((entry) => entry.pull === number))
    .slice(-MAX_QUEUE_ROWS)
    .reverse()
    .map(({ number, title, url }) => ({ pr: number, title: visibleText(title), url }));
  return { jobs: mostUrgentFirst(entries, queue), queue, contributions };
}

export async function statusFrom(
  { forge, store, clock, orphanedTurn }: StatusPorts,
  onlooker: Onlooker,
  {
    jobs,
    queue,
    contributions,
    readings,
    clone,
  }: Lists & { readings: ReadonlyMap<number, JobReading>; clone: Clone | null },
): Promise<Status> {
  const config = onlooker.config();
  const read = jobs.flatMap(({ number }) => readings.get(number) ?? []);
  const local = clone ? await readGreploopItems(store, clone) : [];
  const launches = read.flatMap((reading) => reading.launches);
  const onForge = await Promise.all(
    read.map(async ({ item, launches: own }) =>
      item?.state === 'working' && orphanedTurn
        ? markOrphaned(item, own, await orphanedTurn(item.issue ?? item.pr ?? 0))
        : (item ?? []),
    ),
  );
  const items = markSilence([...onForge.flat(), ...local], launches, forge.now());

  const inState = (...states: StatusItem['state'][]): StatusItem[] =>
    states.flatMap((state) => items.filter((item) => item.state === state));
  const quota = forge.quota();
  const pauses = await readPauses(store, clock.now());
  return {
    version: 1,
    repo: onlooker.repo,
    takenAt: isoTime(forge.now()),
    needsYou: inState('question', 'ready', 'stuck'),
    inProgress: inState('silent', 'working', 'waiting'),
    parked: inState('parked'),
    silentRoles: ROLES.filter((role) => inState('silent').some(({ turn }) => turn === role)),
    queued: queue.startable.map(({ number }) => number),
    queue: queueRows(queue, new Set(jobs.map(({ number }) => number))),
    toApprove: queue.held
      .filter(
        ({ issue, reason }) =>
          reason.code === 'untrusted-author' &&
          (config.pickLabel === null || includesName(issue.labels, config.pickLabel)),
      )
      .map(({ issue }) => issue.number),
    contributions,
    unread: jobs.map(({ number }) => number).filter((number) => !readings.has(number)),
    spend: {
      listed: sumOf(items.map(({ spend }) => spend)),
      thisMachineToday: totalOf(await readDailySpend(store, clock.now())),
      dailyBudget: config.dailyBudget,
    },
    pausedAgents: pauses.map(({ agent, until, reason }) => ({ agent, until: isoTime(until), reason })),
    quota: quota && { ...quota, resetsAt: isoTime(quota.resetsAt) },
  };
}

function mostUrgentFirst(entries: ListedJob[], { held }: Queue): Lists['jobs'] {
  const urgency = ({ needsOperator, isWaitingPull, pull }: ListedJob): number =>
    Number(needsOperator) * 2 + Number(isWaitingPull || pull === null);
  const listed = new Set(entries.map(({ number }) => number));
  const blockedByHand = held.filter(
    ({ issue, reason }) => reason.code === 'blocked' && !listed.has(issue.number),
  );
  return [
    ...entries.toSorted((left, right) => urgency(right) - urgency(left)),
    ...blockedByHand.map(({ issue }) => ({
      number: issue.number,
      pull: null,
      stamp: String(issue.updatedAt),
    })),
  ];
}

function queueRows({ startable, held }: Queue, begun: ReadonlySet<number>): Status['queue'] {
  const rows = [
    ...startable.map((issue) => ({ issue, heldBy: null })),
    ...held.map(({ issue, reason }) => ({ issue, heldBy: reason.message })),
  ];
  return rows
    .filter(({ issue }) => !begun.has(issue.number))
    .slice(0, MAX_QUEUE_ROWS)
    .map(({ issue, heldBy }) => ({
      issue: issue.number,
      title: visibleText(issue.title),
      url: issue.url,
      heldBy,
    }));
}

export async function readJobItem(forge: Forge, onlooker: Onlooker, ref: JobRef): Promise<JobReading> {
  const job = await readAsOnlooker(forge, onlooker, ref);
  const launches = allLaunches(job.lease.logs);
  const item = itemOf(job);
  const pull = job.open?.snapshot.pull;
  if (item === null || pull === undefined) return { item, launches };
  const behind = item.state === 'ready' ? await forge.commitsBehind(pull.head, pull.base) : undefined;
  return { item: { ...item, head: pull.head, behind }, launches };
}

/** An onlooker waits for the runner that has the job. If that runner will park it, that is what to say. */
function needAsSeen(job: Job): Need {
  const ownership = ownershipOf(job);
  const isRunners = ownership.kind === 'theirs' && ownership.until !== null;
  const theirs = isRunners ? findNeed({ ...job, ref: { ...job.ref, isGiven: true } }, BLANK_JOURNAL) : null;
  return theirs?.kind === 'park' ? theirs : findNeed(job, BLANK_JOURNAL);
}

export function itemOf(job: Job): StatusItem | null {
  const need = needAsSeen(job);
  const lead = leadOf(job);
  return lead ? reviewLoopItem(job, need, lead) : issueItem(job, need);
}
