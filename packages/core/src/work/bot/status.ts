// The one decision on where a pull request stands with the bot. The loop, readiness and status all ask it.

import { inTriageOrder, isGrave } from '../../model/finding.ts';
import { shortSha } from '../../model/reason.ts';
import type { BotFinding, BotReading, BotVerdict } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { counted } from '../../rules/text/counted.ts';
import { roundsUsedUp } from '../limits.ts';
import { summaryFinding } from '../summary-finding.ts';
import { SETTLE_MS } from './pace.ts';
import { findRut, scoresOf } from './progress.ts';
import { claimKeyOf, countBotRounds, entriesOf, type Recorded, readRecord } from './record.ts';
import { type Escalation, openEscalations, retriesOf } from './replies.ts';
import { type BotFacts, type Unreviewed, withoutVerdict } from './requests.ts';

const PASSING_SCORE = 4;
/** What a round records of each finding has to fit in one comment. The rest waits for the next round. */
const MAX_FINDINGS_PER_ROUND = 40;

export type Stage =
  | Unreviewed
  /** `answers` are the keys of the operator's posts that the round acts on. */
  | { kind: 'round'; reason: string; findings: BotFinding[]; answers: string[] }
  | { kind: 'passed' | 'stalled' | 'escalated'; reason: string };

export interface Counts {
  rounds: number;
  maxRounds: number;
  lastScore: number | null;
  /** How many fresh reviews in a row have repeated the score before them. */
  sameScoreCount: number;
}

export interface BotStatus extends Counts {
  stage: Stage;
  reading: BotReading;
  record: Recorded[];
  escalations: Escalation[];
  /** The findings on the head that are neither fixed nor set aside, escalations apart. */
  left: BotFinding[];
  /** What our fixes changed that a person should look at. */
  flags: string[];
}

export interface BotRules {
  config: Config;
  /** These two outrank the block. */
  maxRounds?: number | null;
  settleMs?: number;
}

/** One of these keeps a review from passing, whatever its score. */
export function isBlocking(finding: BotFinding): boolean {
  return isGrave(finding) || finding.severity === 'P1';
}

export function botStatusOf(facts: BotFacts, rules: BotRules): BotStatus {
  const { bot, snapshot, conversation, now } = facts;
  const reading = bot.read(snapshot);
  const record = readRecord(conversation);
  const verdict = reading.kind === 'verdict' ? reading : null;
  const known = {
    reading,
    record,
    rounds: countBotRounds(record, conversation, snapshot.pull),
    maxRounds: rules.maxRounds ?? entriesOf(record, 'import').at(-1)?.maxRounds ?? rules.config.maxRounds,
    ...scoresOf(record, verdict),
    escalations: openEscalations(facts, record),
    flags: [...new Set(entriesOf(record, 'round').flatMap(({ flags }) => flags))],
  };
  if (reading.kind !== 'verdict')
    return { ...known, left: [], stage: withoutVerdict(reading, facts, record) };

  const settledAt = reading.at + (rules.settleMs ?? Math.min(rules.config.ciGraceMs, SETTLE_MS));
  if (reading.mayGrow && now < settledAt) {
    const reason = `${bot.name} may still be posting its findings on ${shortSha(reading.commit)}`;
    return { ...known, left: [], stage: { kind: 'wait', reason, until: settledAt } };
  }
  const sorted = sortFindings(reading, record, known.escalations);
  const left = inTriageOrder([...sorted.fresh, ...sorted.unfixed, ...sorted.doubtful]) as BotFinding[];
  return { ...known, left, stage: stageOf(facts, reading, known, sorted) };
}

interface Sorted {
  /** Not triaged yet, or raised again since their fix. */
  fresh: BotFinding[];
  /** A round on this head tried and pushed nothing. */
  unfixed: BotFinding[];
  /** Grave ones that we call fixed, while their lines are unchanged and the score is still low. */
  doubtful: BotFinding[];
}

function sortFindings(verdict: BotVerdict, record: Recorded[], escalations: Escalation[]): Sorted {
  const decisions = record.flatMap((entry) =>
    'decisions' in entry ? entry.decisions.map((decision) => ({ ...decision, head: entry.head })) : [],
  );
  const sorted: Sorted = { fresh: [], unfixed: [], doubtful: [] };
  for (const finding of verdict.findings) {
    const claim = claimKeyOf(finding);
    if (escalations.some((open) => open.finding.claim === claim)) continue;
    const last = decisions.findLast(
      (each) => each.claim === claim && (each.id === finding.id || each.outcome === 'dismissed'),
    );
    // A thread stays for ever. A finding without one is shown only while a scoring bot means it.
    const isRaised = finding.commit === verdict.commit || (finding.thread === null && !finding.hasNoScore);
    if (!last || (last.outcome === 'fixed' && isRaised)) sorted.fresh.push(finding);
    else if (last.outcome === 'unfixed')
      sorted[last.head === verdict.commit ? 'unfixed' : 'fresh'].push(finding);
    else if (last.outcome === 'fixed' && isGrave(finding) && isLow(verdict)) sorted.doubtful.push(finding);
  }
  return sorted;
}

function isLow({ score }: BotVerdict): boolean {
  return score !== null && score < PASSING_SCORE;
}

function passes(verdict: BotVerdict, { fresh, unfixed }: Sorted): boolean {
  const left = [...fresh, ...unfixed];
  if (left.some(isBlocking) || fresh.some(({ hasNoScore }) => hasNoScore)) return false;
  if (verdict.score !== null) return !isLow(verdict);
  // A bot whose score is switched off passes only by having nothing to say.
  const isSaid = (finding: BotFinding): boolean =>
    finding.commit === verdict.commit || left.includes(finding);
  return verdict.findings.every((finding) => finding.hasNoScore || !isSaid(finding));
}

function stageOf(
  facts: BotFacts,
  verdict: BotVerdict,
  known: Omit<BotStatus, 'stage' | 'left'>,
  sorted: Sorted,
): Stage {
  const { record, escalations, rounds, maxRounds } = known;
  const score = verdict.score === null ? 'no score' : `${verdict.score}/5`;
  const gave = `${facts.bot.name} gave ${shortSha(verdict.commit)} ${score}`;
  const isPassing = passes(verdict, sorted);
  if (isPassing && escalations.length === 0) return { kind: 'passed', reason: gave };

  const answered = escalations.filter(({ answers, dismissedBy }) => answers.length > 0 && !dismissedBy);
  const retries = retriesOf(facts, record);
  const words = [...answered.flatMap(({ answers }) => answers), ...retries];
  const here = entriesOf(record, 'round').findLast(({ head }) => head === verdict.commit);
  const wanted = isPassing
    ? []
    : [...sorted.fresh, ...(retries.length > 0 ? [...sorted.unfixed, ...sorted.doubtful] : [])];
  const findings = [
    ...answered.map(({ finding }) => asShown(finding, verdict)),
    ...(inTriageOrder(wanted) as BotFinding[]),
  ];
  const isUnexplained =
    isLow(verdict) && findings.length + escalations.length === 0 && (!here || retries.length > 0);
  if (isUnexplained && verdict.summary !== '') findings.push(fromSummary(verdict));

  // One bot's unchanged score says nothing of another's new findings.
  const judged =
    findings.length > 0 && findings.every(({ hasNoScore }) => hasNoScore)
      ? { ...verdict, score: null }
      : verdict;
  const rut = here || words.length > 0 ? null : findRut(record, judged, findings.length);
  // More than one round on a head is for what the operator said, or for what did not fit in the first.
  const isWorthARound = findings.length > 0 && (!here?.problem || words.length > 0);
  if (isWorthARound && rounds < maxRounds && rut === null) {
    const reason = `${gave}, with ${counted(findings.length, 'finding')} to triage`;
    const answers = [...new Set(words.map((post) => post.key))];
    return { kind: 'round', reason, findings: findings.slice(0, MAX_FINDINGS_PER_ROUND), answers };
  }

  let why = 'it names nothing to fix';
  if (here) why = `round ${here.number} pushed nothing${here.problem ? `, because ${here.problem}` : ''}`;
  if (rut !== null) why = rut;
  if (rounds >= maxRounds && (isWorthARound || !here)) why = roundsUsedUp(maxRounds);
  if (escalations.length === 0) return { kind: 'stalled', reason: `${gave}, and ${why}` };
  const count = escalations.length === 1 ? 'one finding is' : `${escalations.length} findings are`;
  return {
    kind: 'escalated',
    reason: `${gave}, and ${count} the operator's to settle${isWorthARound ? `; ${why}` : ''}`,
  };
}

/** A marker holds only the start of a finding. */
function asShown(finding: Escalation['finding'], verdict: BotVerdict): BotFinding {
  return (
    verdict.findings.find((shown) => shown.id === finding.id && claimKeyOf(shown) === finding.claim) ??
    finding
  );
}

function fromSummary({ summary, commit }: BotVerdict): BotFinding {
  return { ...summaryFinding(summary, []), id: `summary-${shortSha(commit)}`, thread: null, commit };
}
