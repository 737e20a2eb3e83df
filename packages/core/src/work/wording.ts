// The text of every post of the main job. Agents' words enter only through agentText and its kin.

import { shortSha } from '../model/reason.ts';
import type { Criterion, ReviewFinding } from '../model/result-parts.ts';
import type { Role } from '../model/roles.ts';
import type { LinePlace } from '../rules/findings/on-lines.ts';
import type { Ci } from '../rules/readiness/ci.ts';
import { agentLine, agentSentence, agentText } from '../rules/text/agent-text.ts';
import { clip } from '../rules/text/excerpts.ts';
import { inTemplate } from '../tasks/pull-template.ts';
import type { ResultOf } from '../tasks/results.ts';
import { CRITERIA_HEADING } from './description.ts';

/** With these, no post comes near the forge's limit of 65,536 characters. */
const MAX_PART = 12_000;
const MAX_LINE = 2000;

type WordedResult<Task extends 'implement' | 'review', Name> = Extract<ResultOf<Task>, { outcome: Name }>;
export type Approved = WordedResult<'review', 'approve'>;
export type Found = WordedResult<'review', 'findings'>;

export function paragraphs(...parts: (string | null | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function block(text: string, max = MAX_PART): string {
  return agentText(clip(text, max));
}

function sentence(text: string): string {
  return agentSentence(clip(text, MAX_LINE));
}

/** As many whole lines as fit, and how many did not. */
function fitting(lines: string[], max = MAX_PART): string {
  let length = 0;
  const kept = lines.filter((line) => {
    length += line.length + 1;
    return length <= max;
  });
  return [
    ...kept,
    ...(kept.length < lines.length ? [`\n… and ${lines.length - kept.length} more`] : []),
  ].join('\n');
}

export function bullets(heading: string, items: readonly string[] = []): string | null {
  return items.length === 0
    ? null
    : `${heading}\n${fitting(
        items.map((item) => `- ${sentence(item)}`),
        MAX_PART / 2,
      )}`;
}

export function criteriaTable(criteria: Criterion[]): string {
  const cell = (text: string): string => agentLine(clip(text, MAX_LINE));
  const rows = criteria.map(
    ({ criterion, evidence, derived }) =>
      `| ${cell(criterion)}${derived ? ' (derived)' : ''} | ${cell(evidence)} |`,
  );
  return fitting(['| Criterion | Evidence |', '| --- | --- |', ...rows]);
}

const FLAGS = '**Flagged changes**';

export interface PullFacts {
  issue: number;
  issueHasCriteria: boolean;
  isUnproven: boolean;
  template: string | null;
  flags: string[];
  /** The commit on which `gate` passed. */
  gateOn: string | null;
}

export function summaryInTemplate(summary: string, template: string | null): string {
  return block(inTemplate(summary, template), 2 * MAX_PART);
}

export function pullText(done: WordedResult<'implement', 'done'>, facts: PullFacts): string {
  return paragraphs(
    summaryInTemplate(done.summary, facts.template),
    CRITERIA_HEADING,
    !facts.issueHasCriteria && 'The issue lists no criteria, so the executor derived these from its text.',
    criteriaTable(done.criteria),
    facts.isUnproven && 'The executor gave no check that code could run, so each criterion is unproven.',
    facts.gateOn && `Gate on ${shortSha(facts.gateOn)}: passed`,
    bullets(FLAGS, facts.flags),
    bullets('## Decisions', done.decisions),
    bullets('## Known limits', done.limits),
    `Closes #${facts.issue}`,
  );
}

export function summaryText(summary: string, pushed: string | null, flakes: string[]): string {
  const opening = pushed === null ? 'Answered without a push' : `Pushed fix in ${shortSha(pushed)}`;
  return paragraphs(`[executor] ${opening}: ${block(summary)}`, bullets('**Called a flake**', flakes));
}

export function replyText(text: string): string {
  return `[executor] ${block(text)}`;
}

export interface VerdictFacts {
  role: Role;
  head: string;
  issue: number | null;
  ci: Ci['state'];
  flags: string[];
  /** The last line of the gate that passed on the head. */
  gateLine: string | null;
  hasCi?: boolean;
}

function against({ head, issue }: VerdictFacts): string {
  return `${shortSha(head)}${issue === null ? '' : ` against #${issue}`}`;
}

function evidenceText({ evidence, fix }: ReviewFinding, max: number): string {
  return paragraphs(`Evidence: ${block(evidence, max)}`, fix ? `Fix: ${block(fix, max / 4)}` : null);
}

export function lineFindingText(role: Role, finding: ReviewFinding, index: number): string {
  const heading = `[${role}] Finding ${index + 1}: **${sentence(finding.title)}**`;
  return paragraphs(heading, evidenceText(finding, MAX_PART));
}

/** `onLines` are the findings that have a thread of their own. */
export function findingsText({ findings }: Found, facts: VerdictFacts, onLines: LinePlace[] = []): string {
  const share = Math.max(Math.floor((MAX_PART * 3) / findings.length), 200);
  const items = findings.map((finding, index) => {
    const thread = onLines.find((place) => place.index === index);
    const { path, line } = thread ?? finding;
    const place = path ? ` (${sentence(`\`${path}${line ? `:${line}` : ''}\``)})` : '';
    const rest = thread ? 'See its thread, and answer there.' : evidenceText(finding, share);
    return `${index + 1}. **${sentence(finding.title)}**${place}\n\n${rest}\n`;
  });
  const opening =
    facts.role === 'qa' ? `[qa] BLOCKED — ${against(facts)}.` : `[reviewer] Review of ${against(facts)}.`;
  return paragraphs(opening, fitting(items, MAX_PART * 4));
}

const BY_HAND = /^by hand\b[^:]*:\s*/i;

/** What only a person can check. */
function handChecksOf({ criteria, beforeMerge = [] }: Approved): string[] {
  if (beforeMerge.length > 0) return beforeMerge;
  return criteria
    .filter(({ evidence }) => BY_HAND.test(evidence))
    .map(({ criterion, evidence }) => `${criterion} — ${evidence.replace(BY_HAND, '')}`);
}

export function approvalText(approved: Approved, facts: VerdictFacts): string {
  const ci = facts.gateLine === null || facts.hasCi ? facts.ci : 'none, gate passed';
  const opening =
    facts.role === 'qa' ? `[qa] PASS — ${against(facts)}.` : `[reviewer] LGTM — ${against(facts)}, CI ${ci}.`;
  return paragraphs(
    `${opening} ${block(approved.summary)}`,
    approved.criteria.length > 0 && criteriaTable(approved.criteria),
    bullets(FLAGS, facts.flags),
    facts.gateLine !== null && `Gate on ${shortSha(facts.head)}: ${sentence(facts.gateLine)}`,
    fitting(handChecksOf(approved).map((step) => `Before you merge: ${sentence(step)}`)),
  );
}

export function parkText(reason: string, blockedLabel: string, labelled: number): string {
  return `[executor] BLOCKED: ${sentence(reason).replace(/\.$/, '')}. To resume: remove the \`${blockedLabel}\` label from #${labelled}.`;
}

export function notReadyText(why: string): string {
  return `[executor] Not ready to merge: ${sentence(why)}.`;
}
