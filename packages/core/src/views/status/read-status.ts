import { type ListedJob, readOverview } from '../../loops/issues/overview.ts';
import { ROLES } from '../../model/roles.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { sumOf, totalOf } from '../../rules/budgets/budget.ts';
import { readDailySpend } from '../../rules/budgets/daily-spend.ts';
import { readPauses } from '../../rules/budgets/pauses.ts';
import type { Queue } from '../../rules/picking/queue.ts';
import { readQueue } from '../../rules/picking/read-queue.ts';
import type { Job, JobRef, RunContext } from '../../work/job.ts';
import { BLANK_JOURNAL } from '../../work/journal.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { findNeed } from '../../work/need.ts';
import { readJob } from '../../work/read-job.ts';
import { type Clone, readGreploopItems } from './greploop-items.ts';
import { issueItem } from './issue-item.ts';
import { reviewLoopItem } from './review-loop-item.ts';
import { markSilence } from './silence.ts';
import { isoTime, type Status, type StatusItem } from './status.ts';

/** Each costs about ten requests while it is not cached, and the quota is shared with the loops. */
const MAX_JOBS = 100;

/** The run of someone who only looks. No claim or launch is theirs, so every machine sees the same. */
export type Onlooker = Pick<RunContext, 'repo' | 'defaultBranch' | 'config' | 'assess' | 'reviewBot'>;

export function readAsOnlooker(forge: Forge, onlooker: Onlooker, ref: JobRef): Promise<Job> {
  const run = { ...onlooker, runner: { id: '', clone: '' }, startId: '' };
  return readJob(forge, run, ref, BLANK_JOURNAL);
}

/** What needs the operator, what is under way and what it cost, by the decisions that the loops make. */
export async function readStatus(
  { forge, store, clock }: Pick<ForgePorts, 'forge' | 'store' | 'clock'>,
  onlooker: Onlooker,
  clone: Clone | null,
): Promise<Status> {
  const config = onlooker.config();
  const [entries, queue] = await Promise.all([
    readOverview(forge, onlooker.repo, config),
    readQueue(forge, config),
  ]);
  const refs = mostUrgentFirst(entries, queue);
  const jobs = await Promise.all(refs.slice(0, MAX_JOBS).map((ref) => readAsOnlooker(forge, onlooker, ref)));
  const launches = jobs.flatMap(({ lease }) => allLaunches(lease.logs));
  const found = await Promise.all(jobs.map((job) => readItem(forge, job)));
  const local = clone ? await readGreploopItems(store, clone) : [];
  const items = markSilence([...found.flat(), ...local], launches, forge.now());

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
    unread: refs.slice(MAX_JOBS).map(({ number }) => number),
    spend: {
      listed: sumOf(items.map(({ spend }) => spend)),
      thisMachineToday: totalOf(await readDailySpend(store, clock.now())),
      dailyBudget: config.dailyBudget,
    },
    pausedAgents: pauses.map(({ agent, until, reason }) => ({ agent, until: isoTime(until), reason })),
    quota: quota && { ...quota, resetsAt: isoTime(quota.resetsAt) },
  };
}

function mostUrgentFirst(entries: ListedJob[], { held }: Queue): JobRef[] {
  const urgency = ({ needsOperator, isWaitingPull, pull }: ListedJob): number =>
    Number(needsOperator) * 2 + Number(isWaitingPull || pull === null);
  const listed = new Set(entries.map(({ number }) => number));
  const blockedByHand = held.filter(
    ({ issue, reason }) => reason.code === 'blocked' && !listed.has(issue.number),
  );
  return [
    ...entries.toSorted((left, right) => urgency(right) - urgency(left)),
    ...blockedByHand.map(({ issue }) => ({ number: issue.number, pull: null })),
  ];
}

async function readItem(forge: Forge, job: Job): Promise<StatusItem | []> {
  const item = reviewLoopItem(job) ?? issueItem(job, findNeed(job, BLANK_JOURNAL));
  const pull = job.open?.snapshot.pull;
  if (item?.state !== 'ready' || pull === undefined) return item ?? [];
  return { ...item, behind: await forge.commitsBehind(pull.head, pull.base) };
}
