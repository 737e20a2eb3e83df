// A round ends in a reply to each thread, a question if it has one, and the post that records it.

import { type Effect, say } from '../../engine/effects.ts';
import type { Act } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { filesByFinding } from '../../rules/findings/fix-plan.ts';
import { latestEntries, toFix } from '../../rules/findings/ledger.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { questionText } from '../../rules/protocol/question.ts';
import { endTurn, type Journal } from '../journal.ts';
import { notification } from '../notify.ts';
import { DELIVERY } from '../shipment.ts';
import type { Round, RoundTurn } from '../turn-state.ts';
import type { Decision } from './record.ts';
import { isRetry } from './replies.ts';
import { type BotReview, type InRound, type ReviewedJob, recordPost } from './review.ts';
import {
  describeFinding,
  describeResult,
  escalationLines,
  findingReplyText,
  HOW_TO_REPLY,
  type Result,
  roundText,
  shortSentence,
} from './wording.ts';

const MAX_KEPT_BODY = 400;

/** The findings for which the agent changed a file. */
export function fixesOf({ ledger, files, fixes }: Round): Result[] {
  const findings = toFix(ledger).map(({ finding }) => finding);
  const owned = filesByFinding({ findings, files, fixes });
  return findings.flatMap((finding): Result | [] => {
    const own = owned.get(finding.id) ?? [];
    const note = fixes.findLast((fix) => fix.id === finding.id && fix.note)?.note ?? '';
    return own.length === 0 ? [] : { finding, outcome: 'fixed', note, basis: null, files: own };
  });
}

function resultsOf(round: Round, isPushed: boolean): Result[] {
  const fixes = isPushed ? fixesOf(round) : [];
  return latestEntries(round.ledger).map(({ finding, ruling }): Result => {
    const blank = { finding, note: '', basis: null, files: [] };
    if (ruling && ruling.verdict !== 'fix') {
      const outcome = ruling.verdict === 'escalate' ? 'escalated' : ruling.verdict;
      return { ...blank, outcome, note: ruling.evidence, basis: ruling.basis };
    }
    const fix = fixes.find((each) => each.finding.id === finding.id);
    if (fix) return { ...fix, note: fix.note || round.summary };
    if (round.question) return { ...blank, outcome: 'escalated' };
    return { ...blank, outcome: 'unfixed', note: round.problem ?? 'no changed file belongs to it' };
  });
}

export function closeRound({ job, journal, turn }: InRound): Act<Journal> {
  const { review } = job;
  const { round, head, shipment } = turn;
  const { number, score, sameScoreCount, problem, isBlocked } = round;
  const pull = review.snapshot.pull.number;
  const shipped = shipment?.phase === 'pushed' ? shipment : null;
  const pushed = shipped?.head ?? null;
  const results = resultsOf(round, shipped !== null);
  const decisions = round.findings.flatMap(({ id, claim }): Decision | [] => {
    const outcome = results.find(({ finding }) => finding.id === id)?.outcome ?? 'unfixed';
    return outcome === 'escalated' ? [] : { id, claim, outcome };
  });
  // The same for every runner, so that one who repeats a round that was cut off posts nothing twice.
  const id = `bot-round-${number}-${shortSha(head)}`;
  const flags = (shipped && turn.change?.flags) || [];
  const heading = `Round ${number} on ${review.bot.name}'s review of ${shortSha(head)} (${score === null ? 'no score' : `${score}/5`}): ${pushed ? `pushed ${shortSha(pushed)}` : 'nothing pushed'}.`;
  const entry = {
    type: 'round' as const,
    head,
    number,
    score,
    sameScoreCount,
    pushed,
    problem,
    isBlocked,
    flags,
    decisions,
  };
  const lines = results.map(
    (result) => `${describeFinding(result.finding)}\n  ${describeResult(result, pushed)}`,
  );

  const past =
    shipped && round.ledgerAfter
      ? { head: shipped.head, ledger: round.ledgerAfter }
      : { head, ledger: round.ledger };
  const closing = endTurn({ ...journal, past }, [
    ...results.flatMap((result) => reply(review, round, result, id, pushed)),
    ...escalate(job, turn, results, id),
    // Last: until it is there, the round is not over.
    recordPost(
      review,
      roundText(heading, results, pushed, flags),
      { id, kind: 'summary', head: pushed ?? head, answers: answersOf(job, turn) },
      entry,
    ),
    say('round-ended', [heading, ...lines].join('\n'), pull),
  ]);
  return { ...closing, work: DELIVERY };
}

/** A round that broke off or asked back has not done what the operator said, other than to try again. */
function answersOf({ conversation }: ReviewedJob, { round, answers }: RoundTurn): string[] {
  if (round.problem === null && round.question === null) return answers;
  const retries = conversation?.timeline.filter(isRetry).map(({ key }) => key);
  return answers.filter((key) => retries?.includes(key));
}

function reply(
  { snapshot }: BotReview,
  round: Round,
  result: Result,
  id: string,
  pushed: string | null,
): Effect | [] {
  const thread = round.findings.find((finding) => finding.id === result.finding.id)?.thread;
  const comment = snapshot.inlineComments.find((each) => each.id === thread);
  if (!comment) return [];
  const body = withMarker(findingReplyText(result, pushed), { id: `${id}-${comment.id}`, kind: 'reply' });
  return { type: 'reply', number: snapshot.pull.number, thread: comment.id, body };
}

function escalate(
  job: ReviewedJob,
  { round, head }: RoundTurn,
  results: Result[],
  roundId: string,
): Effect[] {
  const { review } = job;
  const escalated = results.filter(({ outcome }) => outcome === 'escalated');
  if (escalated.length === 0) return [];
  const asked = round.question;
  const these = escalated.length === 1 ? 'this finding' : 'these findings';
  const text = questionText('executor', {
    outcome: 'question',
    question: asked?.question ?? `What should become of ${these} of ${review.bot.name}'s?`,
    context: [asked?.context, escalationLines(escalated)].filter(Boolean).join('\n\n'),
    replyWith: asked?.replyWith ?? HOW_TO_REPLY,
  });
  // A bot reads the whole comment, so the words in the marker are made safe too.
  const findings = round.findings
    .filter(({ id }) => escalated.some(({ finding }) => finding.id === id))
    .map((finding) => ({
      ...finding,
      body: finding.body
        .split('\n')
        .map((line) => shortSentence(line))
        .join('\n')
        .slice(0, MAX_KEPT_BODY),
      suggestion: null,
    }));
  const id = `${roundId}-question`;
  return [
    notification(job, 'question', id, text),
    recordPost(review, text, { id, kind: 'question' }, { type: 'escalation', head, findings }),
  ];
}
