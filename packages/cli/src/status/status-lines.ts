import {
  clip,
  counted,
  describeBudget,
  describeTotal,
  oneLine,
  roleName,
  type Status,
  type StatusItem,
} from '@agent-loop/core/internal';
import type { Line } from '../terminal/layout.ts';
import { describeSpan, localClock } from '../terminal/times.ts';

/** What waits on the operator is always shown whole. */
const MAX_OTHERS = 8;
const MAX_MESSAGE = 400;
const ITEM = '  ';
const DETAIL = '    ';

const STYLES: Partial<Record<StatusItem['state'], Line['style']>> = {
  ready: 'green',
  question: 'yellow',
  stuck: 'yellow',
  silent: 'red',
};

/** The operator's one screen: what needs them, what is under way, what is parked, and what it cost. */
export function statusLines(status: Status): Line[] {
  const { needsYou, inProgress, parked, queued, unread } = status;
  const section = (heading: string, items: StatusItem[], max: number): Line[] => [
    { text: `${heading} (${items.length})`, style: 'bold' },
    ...items.slice(0, max).flatMap((item) => itemLines(item, Date.parse(status.takenAt))),
    ...(items.length > max
      ? [{ lead: ITEM, text: `and ${items.length - max} more; --json lists them` }]
      : []),
  ];
  return [
    { text: `${status.repo} at ${localClock(status.takenAt)}`, style: 'dim' },
    ...section('Needs you', needsYou, needsYou.length),
    ...numbersLine('By outsiders, for `agent-loop approve`', [
      ...status.toApprove,
      ...(status.contributions ?? []).map(({ pr }) => pr),
    ]),
    ...section('In progress', inProgress, MAX_OTHERS),
    ...numbersLine('Queued', queued),
    ...numbersLine('Not read, to spare the quota', unread),
    ...section('Parked', parked, MAX_OTHERS),
    { text: 'Spend', style: 'bold' },
    ...spendTexts(status).map((text) => ({ lead: ITEM, text })),
  ];
}

function itemLines(item: StatusItem, now: number): Line[] {
  const { issue, pr, title, url, turn, replyWith, beforeMerge = [], flags = [] } = item;
  const numbers = pr !== null && issue !== null ? `#${pr} (issue #${issue}) ` : `#${pr ?? issue} `;
  const details = [
    ...(replyWith === undefined ? [] : [`Reply with: ${replyWith}`]),
    ...(item.proof === undefined ? [] : [item.proof]),
    ...beforeMerge.map((step) => `Before you merge: ${step}`),
    ...flags.map((flag) => `Flagged: ${flag}`),
  ];
  const isLinked = url !== null && turn === 'operator' && item.state !== 'parked';
  return [
    { lead: ITEM, text: `${(pr ?? issue) ? numbers : ''}${oneLine(title)}` },
    { lead: DETAIL, text: standingText(item, now), style: STYLES[item.state] },
    ...details.map((text) => ({ lead: DETAIL, text })),
    ...(isLinked ? [{ lead: DETAIL, text: url, style: 'dim' } as const] : []),
  ];
}

function standingText(item: StatusItem, now: number): string {
  const { state, turn, since, behind, rounds, maxRounds } = item;
  const message = clip(item.message, MAX_MESSAGE);
  const span = since === null ? '' : ` for ${describeSpan(now - Date.parse(since))}`;
  const round = rounds > 0 ? ` (round ${rounds} of ${maxRounds})` : '';
  if (state === 'ready') return `${message}${span}, ${behindText(behind ?? null)}`;
  const who = turn === 'wait' ? 'loop' : roleName(turn);
  if (state === 'working') return `the ${who} is at work${span}: ${message}${round}`;
  if (state === 'silent') return `the ${who} has been silent${span}; is it running? Its turn: ${message}`;
  if (state !== 'waiting') return message;
  return `${turn === 'wait' ? 'waiting' : `the ${who}'s turn`}${span}: ${message}${round}`;
}

function behindText(commits: number | null): string {
  if (commits === null) return 'not compared with its base';
  if (commits === 0) return 'up to date with its base';
  return `${counted(commits, 'commit')} behind its base`;
}

function numbersLine(label: string, numbers: number[]): Line[] {
  const shown = numbers.slice(0, MAX_OTHERS).map((number) => `#${number}`);
  const more = numbers.length > MAX_OTHERS ? ` and ${numbers.length - MAX_OTHERS} more` : '';
  return numbers.length === 0 ? [] : [{ lead: ITEM, text: `${label}: ${shown.join(' ')}${more}` }];
}

function spendTexts({ spend, pausedAgents, quota }: Status): string[] {
  const count = (requests: number): string => requests.toLocaleString('en-US');
  return [
    `The work above: ${describeTotal(spend.listed)}`,
    `This machine in 24 hours: ${describeTotal(spend.thisMachineToday)} (daily-budget ${describeBudget(spend.dailyBudget)})`,
    ...pausedAgents.map(
      ({ agent, until, reason }) => `${agent} is paused until ${localClock(until)}: ${reason}`,
    ),
    quota === null
      ? 'Request quota: not reported'
      : `GitHub quota: ${count(quota.remaining)} of ${count(quota.limit)} left until ${localClock(quota.resetsAt)}`,
  ];
}
