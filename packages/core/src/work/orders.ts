// What the operator can do to a turn that is running: cancel it, steer it, or close what it works on.

import { type Act, act } from '../engine/loop.ts';
import type { Section } from '../model/brief.ts';
import { isSteering, steeringIn } from '../rules/protocol/acknowledgement.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import type { Post } from '../rules/protocol/post.ts';
import { visibleText } from '../rules/text/visible-text.ts';
import { lacksApproval } from './contribution/approval.ts';
import { isParked, type Job, REVIEW_PERIOD } from './job.ts';
import { type Journal, parkFor, withTurn } from './journal.ts';
import { allLaunches, type RunnersLaunch } from './launch-records.ts';
import type { Turn } from './turn-state.ts';

/** A launch can start this long after a cancel that its runner had not seen. */
const STALE_READ_MS = 60_000;

export const CANCELLED = 'the operator cancelled it';

export function steerBody(text: string): string {
  return `agent-loop steer: ${text}`;
}

/** The blocked label parks the job. This post beside it says not to wait for the turn's end. */
export function cancelBody(blockedLabel: string, now: number): string {
  const text = `Cancelled. Remove the \`${blockedLabel}\` label to go on.`;
  return withMarker(text, { id: `cancel-${now.toString(36)}`, kind: 'cancel' });
}

export function wasCancelled(job: Job): boolean {
  const last = job.conversation?.timeline.findLast(
    ({ marker }) => marker?.kind === 'cancel' || marker?.kind === 'park',
  );
  return isParked(job) && last?.marker?.kind === 'cancel';
}

/** The launch whose agent is at work now, on any machine. */
export function runningLaunch({ lease, now }: Job): RunnersLaunch | undefined {
  return allLaunches(lease.logs).findLast(
    ({ state, spend, expires }) => state === 'open' && spend === null && expires > now,
  );
}

/** Why the agent that is running should be ended now; null when it should go on. */
export function reasonToCallOff(job: Job, { turn, launches }: Journal): string | null {
  if (turn === null) return null;
  // Another runner may have posted the park before we look, so that does not use the cancel up.
  const since = (launches.at(-1)?.at ?? 0) - STALE_READ_MS;
  const isCancel = ({ marker, createdAt }: Post): boolean => marker?.kind === 'cancel' && createdAt >= since;
  if (isParked(job) && job.conversation?.timeline.some(isCancel)) return CANCELLED;
  if (turn.head !== null && job.open === null) return 'its pull request was closed';
  if (wasIssueClosed(job, turn)) return closedIssue(job);
  if (lacksApproval(job, turn)) return 'what it reads is no longer approved';
  return unheardSteering(job, turn).length > 0 ? 'the operator steered it' : null;
}

/** What follows from those orders, before the agent is launched again. Null when there are none. */
export function followOrders(job: Job, journal: Journal, turn: Turn): Act<Journal> | null {
  if (wasIssueClosed(job, turn)) return parkFor(journal, closedIssue(job));
  const posts = unheardSteering(job, turn);
  if (turn.brief === null || posts.length === 0) return null;
  const brief = { ...turn.brief, sections: [...turn.brief.sections, ...posts.map(steeringSection)] };
  // A reviewer hears it too, but where there is an executor only its work can settle it.
  const answers = [
    ...new Set([
      ...turn.answers,
      ...(turn.role === 'executor' || turn.isContribution ? posts.map(({ key }) => key) : []),
    ]),
  ];
  // The launch that was cut short is no round. The one that starts it again takes its place.
  const last = journal.launches.at(-1);
  const launches = last?.spend ? journal.launches.with(-1, { ...last, isRequested: true }) : journal.launches;
  return act([], withTurn({ ...journal, launches }, turn, { brief, answers }));
}

/** A pull request may outlive its issue, so only an issue that was closed during the turn ends it. */
function wasIssueClosed({ issue, lease }: Job, turn: Turn): boolean {
  return turn.wasIssueOpen === true && issue?.issue.state === 'closed' && lease.period !== REVIEW_PERIOD;
}

function closedIssue({ ref }: Job): string {
  return `issue #${ref.number} was closed`;
}

function unheardSteering({ conversation }: Job, { brief, answers, round }: Turn): Post[] {
  // A round with the review bot has two briefs, and what its triage heard must reach its fix too.
  const isHeard = (post: Post): boolean => {
    const { title, text } = steeringSection(post);
    return (
      (round === null && answers.includes(post.key)) ||
      !brief ||
      brief.sections.some((each) => each.title === title && each.text === text)
    );
  };
  const posts = conversation?.operatorText.map(({ post }) => post) ?? [];
  return posts.filter((post) => isSteering(post.text) && !isHeard(post));
}

function steeringSection({ id, text }: Post): Section {
  return {
    title: `Open: the operator interrupted this task with comment ${id}. Follow it, and build on what is in the folder`,
    text: visibleText(steeringIn(text)),
  };
}
