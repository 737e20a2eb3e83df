import { type Effect, warn } from '../../engine/effects.ts';
import { type Act, act, type End, type Step } from '../../engine/loop.ts';
import { EXIT } from '../../model/errors.ts';
import { placeOf, titleOf } from '../../model/finding.ts';
import { deadlineAfter } from '../../model/reason.ts';
import type { BotFinding } from '../../ports/review-bot.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { isPosted } from './record.ts';
import type { Journal, Situation } from './situation.ts';
import type { Counts } from './standing.ts';
import { notify, recordPost, type Table } from './table.ts';
import { describeFinding, HOW_TO_REPLY, sentence } from './wording.ts';

const FINDINGS_LISTED = 20;
const MAX_REASON = 2000;

const OUTCOMES = {
  passed: ['Passed', EXIT.done],
  merged: ['Merged', EXIT.done],
  'not-merged': ['Not merged', EXIT.workLeft],
  stalled: ['Stalled', EXIT.workLeft],
  escalated: ['Waiting for the operator', EXIT.workLeft],
  'not-reviewed': ['Not reviewed', EXIT.workLeft],
  stopped: ['Stopped', EXIT.workLeft],
  held: ['Not started', EXIT.lockHeld],
} as const;

export type Outcome = keyof typeof OUTCOMES;

type ReportedFinding = Pick<BotFinding, 'id' | 'severity' | 'isSecurity'> & { place: string; title: string };

export interface PrReviewReport extends Counts {
  version: 1;
  repo: string;
  number: number;
  url: string;
  head: string;
  outcome: Outcome;
  reason: string;
  remaining: ReportedFinding[];
  escalations: ReportedFinding[];
  flags: string[];
}

export type Next = Step<Journal, PrReviewReport>;

/** The summary that the operator gets: in the terminal, on the pull request and as a notification. */
function summaryText({ standing }: Table, outcome: Outcome, reason: string): string {
  const { rounds, maxRounds, lastScore, left, escalations, flags } = standing;
  const list = (heading: string, items: string[]): string[] => {
    const more = items.length > FINDINGS_LISTED ? [`… and ${items.length - FINDINGS_LISTED} more`] : [];
    return items.length === 0
      ? []
      : [[heading, ...[...items.slice(0, FINDINGS_LISTED), ...more].map((item) => `- ${item}`)].join('\n')];
  };
  return [
    `${OUTCOMES[outcome][0]}: ${sentence(reason, MAX_REASON)}.\nRounds: ${rounds} of ${maxRounds}. Last score: ${lastScore === null ? 'none' : `${lastScore}/5`}.`,
    ...list(
      'Escalated:',
      escalations.map(({ finding }) => `ID ${finding.id}, ${describeFinding(finding)}`),
    ),
    ...list('Findings left:', left.map(describeFinding)),
    ...list('Flagged changes:', flags),
  ].join('\n\n');
}

function wayOn({ standing, bot }: Table, outcome: Outcome): string | null {
  const again = 'and run `pr review` again';
  if (outcome === 'not-reviewed') return `To go on, ask ${bot.name} for a review yourself, ${again}.`;
  if (outcome === 'escalated') return `To go on, comment ${HOW_TO_REPLY} on the pull request, ${again}.`;
  const isStalled = outcome === 'stalled' || (outcome === 'not-merged' && standing.stage.kind === 'stalled');
  if (!isStalled || standing.rounds === 0) return null;
  return standing.rounds >= standing.maxRounds
    ? `To go on, push a fix or raise --max-rounds, ${again}.`
    : `To go on, push a fix or comment \`retry\` on the pull request, ${again}.`;
}

export function end(situation: Situation, outcome: Outcome, reason: string): End<PrReviewReport> {
  const { repo, pull } = situation.snapshot;
  const { rounds, maxRounds, lastScore, sameScoreCount, left, escalations, flags } = situation.standing;
  const reported = (finding: BotFinding): ReportedFinding => {
    const { id, severity, isSecurity } = finding;
    return { id, severity, isSecurity, place: placeOf(finding), title: titleOf(finding) };
  };
  const ending: PrReviewReport = {
    version: 1,
    repo,
    number: pull.number,
    url: pull.url,
    head: pull.head,
    outcome,
    reason,
    rounds,
    maxRounds,
    lastScore,
    sameScoreCount,
    remaining: left.map(reported),
    escalations: escalations.map(({ finding }) => reported(finding)),
    flags,
  };
  const text = [summaryText(situation, outcome, reason), wayOn(situation, outcome), pull.url]
    .filter(Boolean)
    .join('\n\n');
  return { kind: 'end', exitCode: OUTCOMES[outcome][1], text, ending };
}

/** The notification and then the post, whose marker tells every machine that both are done. Null once it is there. */
export function tell(
  table: Table,
  outcome: Outcome,
  reason: string,
  event: 'ready' | 'stalled' | 'merged' | null,
): Effect[] | null {
  const id = `bot-ending-${hashText(JSON.stringify([table.snapshot.pull.head, table.standing.rounds, outcome, reason]))}`;
  if (isPosted(table.conversation, id)) return null;
  const text = summaryText(table, outcome, reason);
  const post = recordPost(table, `[executor] ${text}`, { id, kind: 'notice' }, { type: 'ending' });
  return event === null ? [post] : [notify(table, event, id, text), post];
}

/** Ends the loop with the turn the operator's. A question has had its own notification. */
export function handOver(
  situation: Situation,
  journal: Journal,
  outcome: Outcome,
  reason: string,
  isReady = false,
): Next {
  const event = isReady ? 'ready' : 'stalled';
  const telling = tell(situation, outcome, reason, outcome === 'escalated' ? null : event);
  if (telling === null) return end(situation, outcome, reason);
  const { number, labels } = situation.snapshot.pull;
  const label = situation.config.needsOperatorLabel;
  const labelling: Effect[] = includesName(labels, label) ? [] : [{ type: 'add-label', number, label }];
  const flagged = situation.standing.flags.map((flag) => warn('flagged', `flagged: ${flag}`, number));
  return act([...labelling, ...telling, ...flagged], journal);
}

/** Waits until `until` at most. Null once this wait has taken `--timeout`. */
export function waitWithin(
  situation: Situation,
  journal: Journal,
  topic: 'review' | 'merge',
  reason: string,
  until: number | null,
): Next | Act<Journal> | null {
  const { snapshot, request, now, gaps } = situation;
  const about = `${topic} ${snapshot.pull.head}`;
  if (journal.wait?.about !== about) return act([], { ...journal, wait: { about, since: now } });
  const deadline = deadlineAfter(journal.wait.since, request.timeoutMs, gaps);
  return now < deadline
    ? { kind: 'wait', reason, until: Math.min(until ?? deadline, deadline), isBusy: false }
    : null;
}
