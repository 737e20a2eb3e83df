// The text of the loop's posts. The bot's words and the agent's enter only through agentText and its kin.
import { type Finding, levelOf, placeOf, titleOf } from '../../model/finding.ts';
import { shortSha } from '../../model/reason.ts';
import type { Ruling } from '../../rules/findings/triage.ts';
import { agentSentence } from '../../rules/text/agent-text.ts';
import { clip } from '../../rules/text/excerpts.ts';
import type { Decision } from './record.ts';

/** A round's findings, one line each, stay far below the forge's limit together with their marker. */
const MAX_LINE = 400;
const MAX_REPLY = 4000;
const FINDINGS_NAMED = 3;

/** What a round made of one finding. */
export interface Result {
  finding: Finding;
  outcome: Decision['outcome'] | 'escalated';
  /** The agent's words: what it changed, or its evidence. */
  note: string;
  basis: Ruling['basis'];
  files: string[];
}

export function shortSentence(text: string, max = MAX_LINE): string {
  return agentSentence(clip(text, max));
}

/** `P1 src/a.ts:3: The title`. */
export function describeFinding(finding: Finding): string {
  return shortSentence(`${`${levelOf(finding)} ${placeOf(finding)}`.trim()}: ${titleOf(finding)}`);
}

export function nameFindings(findings: readonly Finding[]): string {
  const named = findings
    .slice(0, FINDINGS_NAMED)
    .map((finding) => shortSentence(`${levelOf(finding)} ${placeOf(finding)}`));
  const more = findings.length > FINDINGS_NAMED ? ` and ${findings.length - FINDINGS_NAMED} more` : '';
  return named.join(', ') + more;
}

export function commitMessage(bot: string, round: number, fixes: readonly Result[]): string {
  const bullets = fixes.map(
    ({ finding, note, files }) =>
      `- ${shortSentence(note || titleOf(finding))} (${shortSentence(files.join(', '))})`,
  );
  return `Address ${bot} review feedback (round ${round})\n\n${bullets.join('\n')}`;
}

export function describeResult(
  { outcome, note, basis, files }: Result,
  pushed: string | null,
  max = MAX_LINE,
): string {
  const opening = {
    fixed: `Fixed in ${shortSha(pushed ?? '')} (${shortSentence(files.join(', '))})`,
    unfixed: 'Not fixed',
    rejected: `Rejected (${basis})`,
    deferred: 'Deferred',
    dismissed: 'Dismissed by the operator',
    escalated: 'Left to the operator',
  }[outcome];
  return note ? `${opening}: ${shortSentence(note, max)}` : `${opening}.`;
}

export function findingReplyText(result: Result, pushed: string | null): string {
  return `[executor] ${describeResult(result, pushed, MAX_REPLY)}`;
}

export function roundText(
  heading: string,
  results: readonly Result[],
  pushed: string | null,
  flags: string[],
): string {
  const lines = results.map(
    (result) => `- ${describeFinding(result.finding)}\n  ${describeResult(result, pushed)}`,
  );
  const flagged =
    flags.length > 0
      ? `\n\n**Flagged changes**\n${flags.map((flag) => `- ${shortSentence(flag)}`).join('\n')}`
      : '';
  return `[executor] ${heading}\n\n${lines.join('\n')}${flagged}`;
}

export const HOW_TO_REPLY = '`dismiss` (all of these), `dismiss ID`, or your decision in words';

/** The context of the question that takes findings to the operator. */
export function escalationLines(results: readonly Result[]): string {
  const lines = results.map(
    ({ finding, note }) =>
      `- ID ${finding.id}, ${describeFinding(finding)}${note ? `\n  ${shortSentence(note)}` : ''}`,
  );
  return lines.join('\n');
}
