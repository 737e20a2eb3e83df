import { say } from '../../engine/effects.ts';
import { type Act, act, type Step } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { roleName } from '../../model/roles.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { questionText } from '../../rules/protocol/question.ts';
import { advanceCheckout, NEW_CHECKOUT, type ReadyCheckout } from '../../work/checkout.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { findRival, hasUnusedLaunch, openLaunch, released, renewed } from '../../work/lease.ts';
import { limitReached } from '../../work/limits.ts';
import { NEW_SHIPMENT } from '../../work/ship.ts';
import { composeBrief } from './brief.ts';
import { inspectChange } from './change.ts';
import { deliverVerdict, requoteApproval } from './deliver-verdict.ts';
import { deliverAnswer, deliverPull } from './deliver-work.ts';
import { endJob, type Job, type Journal, parkFor, withJob, withoutJob } from './journal.ts';
import type { Need } from './need.ts';
import { notification } from './notices.ts';
import { claim } from './ownership.ts';
import { type Situation, threadOf } from './situation.ts';

const MAX_MISSES = 4;
const MAX_SLUG_WORDS = 6;

export function startJob(
  situation: Situation,
  journal: Journal,
  need: Extract<Need, { kind: 'job' }>,
): Act<Journal> {
  const { desk, subject, open, now } = situation;
  const { role, task } = need;
  const job: Job = {
    id: `${subject.number}-${task}-${now.toString(36)}-${desk.runner.id.slice(0, 4)}`,
    role,
    task,
    head: open?.snapshot.pull.head ?? null,
    branch: open?.snapshot.pull.branch ?? branchFor(situation),
    base: open?.snapshot.pull.base ?? desk.defaultBranch,
    checkout: NEW_CHECKOUT,
    change: null,
    brief: null,
    answers: [],
    result: null,
    shipment: NEW_SHIPMENT,
    setbacks: [],
    gate: null,
    reruns: {},
  };
  const started = { ...journal, job, hasWorktrees: true };
  return task === 'gate'
    ? act([], started, { role, stage: 'finish' })
    : recordLaunch(situation, started, job);
}

/** The branch of an earlier attempt is carried on, whatever the title says now, unless it was merged. */
function branchFor({ logs, mergedBranches, issue, subject, history }: Situation): string {
  const earlier = allLaunches(logs).at(-1)?.branch;
  if (earlier !== undefined && !mergedBranches.includes(earlier)) return earlier;
  const words = issue?.issue.title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]{1,20}/g) ?? ['work'];
  return [
    'issue',
    subject.number,
    ...words.slice(0, MAX_SLUG_WORDS),
    ...(history > 0 ? ['after', history] : []),
  ].join('-');
}

function recordLaunch({ period, history, now, config }: Situation, journal: Journal, job: Job): Act<Journal> {
  const { role, task, head, branch } = job;
  const plan = {
    id: `${job.id}-${journal.launches.length}`,
    role,
    task,
    head,
    branch,
    period,
    after: history,
  };
  return act(
    [],
    { ...journal, launches: openLaunch(journal.launches, plan, now, config.turnTimeoutMs) },
    { role, stage: 'start' },
  );
}

/** The next step of the job in the journal. */
export function advanceJob(
  situation: Situation,
  journal: Journal,
  job: Job,
  need: Need,
): Step<Journal, null> {
  const overtaken = dropIfOvertaken(situation, journal, job, need);
  const lease = overtaken ?? (job.task === 'gate' ? null : holdLease(situation, journal, job));
  const early = lease ?? (job.task === 'implement' && job.brief === null ? claim(situation, journal) : null);
  if (early) return early;

  const { checkout } = job;
  if (checkout.phase === 'missing') return noteMiss(situation, journal);
  if (checkout.phase !== 'ready') return checkOut(situation, journal, job, checkout);
  if (job.role !== 'executor' && job.change === null)
    return inspectChange(journal, job, checkout.workdir, checkout.start);
  if (job.task === 'gate') return requoteApproval(situation, journal, job, checkout);
  if (job.result !== null) return deliver(situation, journal, job, job.result, checkout);
  if (job.brief !== null) return { kind: 'turn', brief: job.brief };

  const { conversation, materials } = situation;
  if (conversation === null || materials === null) return endJob(journal);
  const composed = composeBrief(situation, job, { task: job.task, checkout, conversation, materials });
  return act([], { ...withJob(journal, job, composed), misses: null });
}

function dropIfOvertaken(situation: Situation, journal: Journal, job: Job, need: Need): Act<Journal> | null {
  const { open, logs, desk } = situation;
  const head = open?.snapshot.pull.head ?? null;
  const hasMoved = head !== job.head || (open?.snapshot.branchHead ?? head) !== head;
  if (job.brief === null) {
    const isStillWanted = need.kind === 'job' && need.task === job.task && !hasMoved;
    // Another runner may have used the last launch between our look and our record.
    const earlier = situation.launches.filter(({ id }) => id !== journal.launches.at(-1)?.id);
    const isOverLimit =
      hasUnusedLaunch(journal.launches) && limitReached(job.role, earlier, situation.config) !== null;
    return isStillWanted && !isOverLimit ? null : endJob(journal);
  }
  if (job.role !== 'executor' && hasMoved) {
    const message = `the head is no longer ${shortSha(job.head ?? '')}, so the ${roleName(job.role)}'s verdict is discarded`;
    return endJob(journal, [say('verdict-discarded', message, threadOf(situation))]);
  }
  const hasLostItsPull =
    job.task === 'implement' ? open !== null && open.snapshot.pull.branch !== job.branch : open === null;
  const ours = journal.launches.at(-1)?.at ?? 0;
  const wasTakenOver = allLaunches(logs).some(
    ({ runner, role, at, spend }) =>
      runner !== desk.runner.id && role === job.role && at > ours && spend !== null,
  );
  return hasLostItsPull || wasTakenOver ? endJob(journal) : null;
}

/** Null while we alone hold the issue, with an unused record if a launch is still to come. */
function holdLease(situation: Situation, journal: Journal, job: Job): Step<Journal, null> | null {
  const { logs, desk, now, config, launches } = situation;
  const isHolding = journal.launches.at(-1)?.state === 'open';
  const needsLaunch = job.result === null && !hasUnusedLaunch(journal.launches);
  const rival = findRival(logs, desk.runner.id, now);
  if (rival?.outranksUs && job.result === null) return endJob(journal);
  if (isHolding && (needsLaunch || rival?.outranksUs))
    return act([], { ...journal, launches: released(journal.launches) });
  if (rival)
    return {
      kind: 'wait',
      reason: `another runner's ${rival.launch.role} is at work`,
      until: rival.launch.expires,
      isBusy: false,
    };
  if (needsLaunch) {
    const limit = limitReached(job.role, launches, config);
    const setback = job.setbacks.at(-1)?.problem;
    return limit === null
      ? recordLaunch(situation, journal, job)
      : parkFor(journal, setback ? `${limit}, and ${setback}` : limit);
  }
  const longer = renewed(journal.launches, now, config.turnTimeoutMs);
  return (
    longer &&
    act([], { ...journal, launches: longer }, { role: job.role, stage: job.result ? 'finish' : 'start' })
  );
}

export function worktreeName(role: Job['role'], subject: number): string {
  return `${role}-${subject}`;
}

function checkOut(
  situation: Situation,
  journal: Journal,
  job: Job,
  state: Parameters<typeof advanceCheckout>[0],
): Act<Journal> {
  const { subject, open, config } = situation;
  const name = worktreeName(job.role, subject.number);
  const branches = [job.branch, job.base];
  const worktree =
    job.role === 'executor'
      ? {
          name,
          branches,
          leftovers: 'keep' as const,
          merge: open?.snapshot.mergeable === false ? job.base : undefined,
        }
      : { name, branches, leftovers: 'discard' as const, commit: job.head ?? undefined };
  const work = {
    role: job.role,
    stage: job.result || job.task === 'gate' ? ('finish' as const) : ('start' as const),
  };
  return advanceCheckout(state, { worktree, config, work }, (checkout) =>
    withJob(journal, job, { checkout }),
  );
}

function noteMiss({ now }: Situation, journal: Journal): Act<Journal> {
  const count = (journal.misses?.count ?? 0) + 1;
  if (count < MAX_MISSES) return act([], { ...withoutJob(journal), misses: { count, at: now } });
  return parkFor({ ...journal, misses: null }, "the head cannot be fetched from the clone's origin");
}

function deliver(
  situation: Situation,
  journal: Journal,
  job: Job,
  done: NonNullable<Job['result']>,
  checkout: ReadyCheckout,
): Step<Journal, null> {
  const { task, result } = done;
  if (result.outcome === 'blocked') return parkFor(journal, result.reason);
  if (result.outcome === 'question') {
    const number = threadOf(situation);
    const text = questionText(job.role, result);
    const body = withMarker(text, { id: job.id, kind: 'question', head: job.head ?? undefined });
    const asked = say('question', `the ${roleName(job.role)} asks: ${result.question}`, number);
    return endJob(journal, [
      { type: 'comment', number, body },
      notification(situation, 'question', job.id, text),
      asked,
    ]);
  }
  if (task === 'implement') return deliverPull(situation, journal, job, result, checkout);
  if (task === 'address') return deliverAnswer(situation, journal, job, result, checkout);
  return deliverVerdict(situation, journal, job, result, checkout);
}
