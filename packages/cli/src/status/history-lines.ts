import {
  type Brief,
  clip,
  describeSpend,
  describeTotal,
  fixedInstructions,
  oneLine,
  type PastTurn,
  shortSha,
} from '@agent-loop/core/internal';
import { stringify } from 'yaml';
import type { Line } from '../terminal/layout.ts';
import { describeSpan, localTime } from '../terminal/times.ts';
import { type Transcribed, type TranscribedHistory, transcriptLines } from '../watch/past-turns.ts';

const MAX_EXCERPT = 140;
const MAX_RESULT = 2000;
const PART = '   ';
const BODY = '     ';

const WITHOUT_RESULT = {
  interrupted: 'none; the turn was interrupted',
  'turned-away': "none; the agent's provider turned it away",
  'under-way': 'none yet; the turn is under way',
  unknown: 'nothing was posted',
};

/** Each turn with its brief, result, time and cost. Unless `isFull`, long texts are cut. */
export function historyLines(
  { issue, prs, title, turns, spend }: TranscribedHistory,
  isFull: boolean,
): Line[] {
  const numbers = [issue === null ? [] : `issue #${issue}`, prs.map((pr) => `pull request #${pr}`)].flat();
  return [
    { text: `${oneLine(title)} (${numbers.join(', ')})`, style: 'bold' },
    ...turns.flatMap((turn, index): Line[] => [
      { text: '' },
      { lead: `${index + 1}. `, text: headingOf(turn), style: 'bold' },
      ...briefLines(turn.brief, isFull),
      ...transcriptLines(turn, isFull),
      ...resultLines(turn.ending, isFull),
    ]),
    { text: '' },
    { text: turns.length === 0 ? 'No agent has had a turn on it.' : `Total: ${describeTotal(spend)}` },
  ];
}

function headingOf({
  role,
  task,
  head,
  startedAt,
  durationMs,
  spend,
  agent,
}: PastTurn & Transcribed): string {
  return [
    `${role}: ${task}${head ? ` on ${shortSha(head)}` : ''}`,
    localTime(startedAt),
    ...(durationMs === null ? [] : [describeSpan(durationMs)]),
    describeSpend(spend) || 'cost not reported',
    ...(agent ? [`by ${agent}`] : []),
  ].join(', ');
}

function briefLines(brief: Brief | null, isFull: boolean): Line[] {
  if (brief === null) return [{ lead: PART, text: 'Brief: not kept on this machine' }];
  const sections = [
    ...(isFull ? [{ title: 'Instructions', text: fixedInstructions(brief) }] : []),
    ...(brief.retry === undefined ? [] : [{ title: 'A retry, because', text: brief.retry }]),
    ...brief.sections,
    ...(brief.findings ?? []).map(({ path, startLine, body }) => ({
      title: `${path}:${startLine}`,
      text: body,
    })),
  ];
  const lines = sections.flatMap(({ title, text }): Line[] =>
    isFull
      ? [
          { lead: BODY, text: `${title}:` },
          { lead: `${BODY}  `, text, style: 'dim' },
        ]
      : [{ lead: `${BODY}- `, text: excerpt(`${title}: ${text}`), style: 'dim' }],
  );
  return [{ lead: PART, text: 'Brief:' }, ...lines];
}

function excerpt(text: string): string {
  const line = oneLine(text.slice(0, MAX_RESULT));
  return line.length > MAX_EXCERPT ? `${line.slice(0, MAX_EXCERPT - 1)}…` : line;
}

function resultLines(ending: PastTurn['ending'], isFull: boolean): Line[] {
  if (ending.kind === 'failed')
    return [{ lead: PART, text: `Result: refused; ${ending.problem}`, style: 'red' }];
  if (ending.kind !== 'result' && ending.kind !== 'posted')
    return [{ lead: PART, text: `Result: ${WITHOUT_RESULT[ending.kind]}` }];
  const text = ending.kind === 'posted' ? ending.text : stringify(ending.result, { lineWidth: 0 }).trimEnd();
  return [
    { lead: PART, text: ending.kind === 'posted' ? 'Result, as posted:' : 'Result:' },
    { lead: BODY, text: isFull ? text : clip(text, MAX_RESULT) },
  ];
}
