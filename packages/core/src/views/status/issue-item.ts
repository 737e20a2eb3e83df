import { flagsOf } from '../../loops/issues/notices.ts';
import { roleName } from '../../model/roles.ts';
import { findApprovable } from '../../rules/approvals/index.ts';
import { asShown } from '../../rules/protocol/approvable.ts';
import { verdictsOf } from '../../rules/protocol/open-posts.ts';
import { splitQuestion } from '../../rules/protocol/question.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { isParked, type Job, type OpenPull, urlOf } from '../../work/job.ts';
import { allLaunches } from '../../work/launch-records.ts';
import { countRounds, totalOfLaunches } from '../../work/limits.ts';
import type { Need } from '../../work/need.ts';
import { runningLaunch } from '../../work/orders.ts';
import { ownershipOf } from '../../work/ownership.ts';
import { stageOfJob } from '../../work/proposals.ts';
import { handChecksIn } from '../../work/steps/verdict.ts';
import { summarise } from '../../work/summarise.ts';
import { isoTime, type StatusItem } from './status.ts';

export type ItemState = Pick<StatusItem, 'state' | 'turn' | 'message'> & Partial<StatusItem>;

const PARK_REASON = /^\W*\[\w+\]\W*BLOCKED\W*(.+)/i;

/** Where one issue of the main job stands. Null when it is over, or when no loop has anything to do with it. */
export function issueItem(job: Job, need: Need): StatusItem | null {
  const { launches, lease, config } = job;
  if (need.kind === 'finish' && !runningLaunch(job)) return null;
  const state = interruptionOf(job) ?? stateOf(job, need);
  return (
    state && {
      loop: 'issues',
      ...describeJob(job),
      rounds: countRounds(launches),
      maxRounds: config.maxRounds,
      spend: totalOfLaunches(allLaunches(lease.logs)),
      ...state,
    }
  );
}

export function describeJob(job: Job): Pick<StatusItem, 'issue' | 'pr' | 'title' | 'url' | 'since'> {
  const { issue, open } = job;
  return {
    issue: issue?.issue.number ?? null,
    pr: open?.snapshot.pull.number ?? null,
    title: visibleText(open?.snapshot.pull.title ?? issue?.issue.title ?? ''),
    url: urlOf(job),
    since: isoTime(lastEventAt(job)),
  };
}

/** What comes first in any loop: a running agent, the blocked label, a question, or a turn being delivered. */
export function interruptionOf(job: Job): ItemState | null {
  const { conversation, now } = job;
  const [question] = conversation?.questions ?? [];
  const running = runningLaunch(job);
  if (running) {
    const besides = isParked(job)
      ? '; it is parked when this turn ends'
      : question
        ? '; a question waits for you'
        : '';
    return {
      state: 'working',
      turn: running.role,
      message: `${running.task}${besides}`,
      since: isoTime(running.at),
    };
  }
  if (isParked(job)) return { state: 'parked', turn: 'operator', message: whyParked(job) };
  if (question) {
    const { asked, replyWith } = splitQuestion(visibleText(question.text));
    return {
      state: 'question',
      turn: 'operator',
      message: `the ${roleName(question.role)} asks: ${asked}`,
      replyWith,
    };
  }
  const launch = job.budgeted.findLast(({ state, expires }) => state === 'open' && expires > now);
  return launch
    ? { state: 'working', turn: launch.role, message: launch.task, since: isoTime(launch.at) }
    : null;
}

function stateOf(job: Job, need: Need): ItemState | null {
  const { open, launches } = job;
  if (need.kind === 'finish' || need.kind === 'parked') return null;
  if (need.kind === 'park') return { state: 'parked', turn: 'operator', message: need.reason };
  if (open?.ready) return readyState(open);
  if (need.kind === 'turn') return { state: 'waiting', turn: need.role, message: reasonsOf(open, need.role) };
  const proposal = proposalState(job, need);
  if (proposal) return proposal;
  if (need.on === 'nobody' || (open?.snapshot.pull.isDraft && launches.length === 0)) return null;

  const isUnclaimed = need.on === 'executor' && ownershipOf(job).kind === 'nobodys';
  if (isUnclaimed)
    return { state: 'stuck', turn: 'operator', message: `${reasonsOf(open, need.on)}; ${need.reason}` };
  // A claim with no launch record beside it never expires.
  if (open && need.on === 'executor' && need.until === null && !need.isForBot)
    return { state: 'waiting', turn: need.on, message: `${reasonsOf(open, need.on)}; ${need.reason}` };
  if (need.on === 'operator') return { state: 'stuck', turn: 'operator', message: need.reason };
  return { state: 'waiting', turn: need.on, message: reasonsOf(open, need.on) };
}

function proposalState(job: Job, { on, reason: message }: Extract<Need, { kind: 'wait' }>): ItemState | null {
  const stage = stageOfJob(job);
  const subject = { issue: job.issue, snapshot: job.open?.snapshot ?? null, config: job.config };
  const approvable = on === 'operator' ? findApprovable(subject) : null;
  const approval = approvable ? asShown(approvable) : undefined;
  if (approval || (stage?.kind === 'proposed' && on === 'operator'))
    return { state: 'question', turn: 'operator', message, approval };
  return stage?.kind === 'split' && on === 'nobody' ? { state: 'waiting', turn: 'wait', message } : null;
}

function reasonsOf(open: OpenPull | null, turn: StatusItem['turn']): string {
  if (open === null) return 'there is no pull request yet';
  const owned = open.reasons.filter(({ owner }) => owner === turn);
  return summarise(owned.length > 0 ? owned : open.reasons);
}

function readyState({ conversation, snapshot, notes }: OpenPull): ItemState {
  const approvals = (['qa', 'reviewer'] as const).flatMap((role) => {
    const verdict = verdictsOf(conversation.timeline, role).findLast(({ kind }) => kind === 'approve');
    return verdict ? visibleText(verdict.text) : [];
  });
  return {
    state: 'ready',
    turn: 'operator',
    message: 'ready to merge',
    proof: notes.find(({ code }) => code === 'proof')?.message,
    beforeMerge: [
      ...new Set([
        ...notes.filter(({ code }) => code !== 'proof').map(({ message }) => message),
        ...approvals.flatMap(handChecksIn),
      ]),
    ],
    baseTested: notes.find(({ code }) => code === 'base-tested')?.message,
    flags: flagsOf(conversation, snapshot.pull.head),
  };
}

/** A comment counts only while nothing has been launched since, or it would explain an earlier park. */
function whyParked({ conversation, config, logs }: Job): string {
  const lastLaunchAt = allLaunches(logs).at(-1)?.at ?? 0;
  const reasons = (conversation?.timeline ?? [])
    .filter(({ role, createdAt }) => role !== null && createdAt >= lastLaunchAt - 1000)
    .flatMap(({ text }) => PARK_REASON.exec(visibleText(text))?.[1] ?? []);
  return reasons.at(-1) ?? `it has the ${config.blockedLabel} label`;
}

function lastEventAt({ issue, open, conversation }: Job): number {
  const posts = [
    ...(conversation?.timeline ?? []),
    ...(conversation?.threads.flatMap((thread) => thread.posts) ?? []),
  ];
  return [
    open ? open.snapshot.pull.createdAt : (issue?.issue.updatedAt ?? 0),
    open?.snapshot.headArrivedAt ?? 0,
    ...(open?.ci.checks.map(({ completedAt }) => completedAt ?? 0) ?? []),
    ...posts.map(({ writtenAt }) => writtenAt),
  ].reduce((latest, at) => Math.max(latest, at));
}
