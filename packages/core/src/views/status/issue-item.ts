import { handChecksIn } from '../../loops/issues/deliver-verdict.ts';
import { isParked, type Need, summarise } from '../../loops/issues/need.ts';
import { flagsOf } from '../../loops/issues/notices.ts';
import { ownershipOf } from '../../loops/issues/ownership.ts';
import { type OpenPull, type Situation, urlOf } from '../../loops/issues/situation.ts';
import { roleName } from '../../model/roles.ts';
import { verdictsOf } from '../../rules/protocol/conversation.ts';
import { splitQuestion } from '../../rules/protocol/question.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { allLaunches, type LaunchRecord } from '../../work/launch-records.ts';
import { countRounds, totalOfLaunches } from '../../work/limits.ts';
import { isoTime, type StatusItem } from './status.ts';

export type Standing = Pick<StatusItem, 'state' | 'turn' | 'message'> & Partial<StatusItem>;

const PARK_REASON = /^\W*\[\w+\]\W*BLOCKED\W*(.+)/i;

/** Where one issue of the main job stands. Null when it is over, or when no loop has anything to do with it. */
export function issueItem(situation: Situation, need: Need): StatusItem | null {
  const { launches, logs, config } = situation;
  if (need.kind === 'finish') return null;
  const standing = interruptionOf(situation, launches) ?? standingOf(situation, need);
  return (
    standing && {
      loop: 'issues',
      ...describeSubject(situation),
      rounds: countRounds(launches),
      maxRounds: config.maxRounds,
      spend: totalOfLaunches(allLaunches(logs)),
      ...standing,
    }
  );
}

export function describeSubject(
  situation: Situation,
): Pick<StatusItem, 'issue' | 'pr' | 'title' | 'url' | 'since'> {
  const { issue, open } = situation;
  return {
    issue: issue?.issue.number ?? null,
    pr: open?.snapshot.pull.number ?? null,
    title: visibleText(open?.snapshot.pull.title ?? issue?.issue.title ?? ''),
    url: urlOf(situation),
    since: isoTime(lastEventAt(situation)),
  };
}

/** What comes first in any loop: the blocked label, a question, or a turn under way. */
export function interruptionOf(situation: Situation, launches: readonly LaunchRecord[]): Standing | null {
  const { conversation, now } = situation;
  if (isParked(situation)) return { state: 'parked', turn: 'operator', message: whyParked(situation) };
  const [question] = conversation?.questions ?? [];
  if (question) {
    const { asked, replyWith } = splitQuestion(visibleText(question.text));
    return {
      state: 'question',
      turn: 'operator',
      message: `the ${roleName(question.role)} asks: ${asked}`,
      replyWith,
    };
  }
  const launch = launches.findLast(({ state, expires }) => state === 'open' && expires > now);
  return launch
    ? { state: 'working', turn: launch.role, message: launch.task, since: isoTime(launch.at) }
    : null;
}

function standingOf(situation: Situation, need: Need): Standing | null {
  const { open, launches } = situation;
  if (need.kind === 'finish' || need.kind === 'parked') return null;
  if (need.kind === 'park') return { state: 'parked', turn: 'operator', message: need.reason };
  if (open?.ready) return readyStanding(open);
  if (need.kind === 'job') return { state: 'waiting', turn: need.role, message: reasonsOf(open, need.role) };
  if (need.on === 'nobody' || (open?.snapshot.pull.isDraft && launches.length === 0)) return null;

  const isUnclaimed = need.on === 'executor' && ownershipOf(situation).kind === 'nobodys';
  if (isUnclaimed)
    return { state: 'stuck', turn: 'operator', message: `${reasonsOf(open, need.on)}; ${need.reason}` };
  if (need.on === 'operator') return { state: 'stuck', turn: 'operator', message: need.reason };
  return { state: 'waiting', turn: need.on, message: reasonsOf(open, need.on) };
}

function reasonsOf(open: OpenPull | null, turn: StatusItem['turn']): string {
  if (open === null) return 'there is no pull request yet';
  const owned = open.reasons.filter(({ owner }) => owner === turn);
  return summarise(owned.length > 0 ? owned : open.reasons);
}

function readyStanding({ conversation, snapshot }: OpenPull): Standing {
  const approvals = (['qa', 'reviewer'] as const).flatMap((role) => {
    const verdict = verdictsOf(conversation.timeline, role).findLast(({ kind }) => kind === 'approve');
    return verdict ? visibleText(verdict.text) : [];
  });
  return {
    state: 'ready',
    turn: 'operator',
    message: 'ready to merge',
    beforeMerge: [...new Set(approvals.flatMap(handChecksIn))],
    flags: flagsOf(conversation, snapshot.pull.head),
  };
}

/** A comment counts only while nothing has been launched since, or it would explain an earlier park. */
function whyParked({ conversation, config, logs }: Situation): string {
  const lastLaunchAt = allLaunches(logs).at(-1)?.at ?? 0;
  const reasons = (conversation?.timeline ?? [])
    .filter(({ role, createdAt }) => role !== null && createdAt >= lastLaunchAt - 1000)
    .flatMap(({ text }) => PARK_REASON.exec(visibleText(text))?.[1] ?? []);
  return reasons.at(-1) ?? `it has the ${config.blockedLabel} label`;
}

function lastEventAt({ issue, open, conversation }: Situation): number {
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
