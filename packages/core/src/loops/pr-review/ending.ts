import { type Effect, warn } from '../../engine/effects.ts';
import { act, type End, type Step } from '../../engine/loop.ts';
import { placeOf, titleOf } from '../../model/finding.ts';
import { deadlineAfter } from '../../model/reason.ts';
import type { BotFinding } from '../../ports/review-bot.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { OUTCOMES, type Outcome, outcomeText, tell } from '../../work/bot/outcome.ts';
import type { BotReview } from '../../work/bot/review.ts';
import type { Counts } from '../../work/bot/status.ts';
import { HOW_TO_REPLY } from '../../work/bot/wording.ts';
import type { Journal } from '../../work/journal.ts';
import type { ReviewJob } from './read.ts';

type ReportedBotFinding = Pick<BotFinding, 'id' | 'severity' | 'isSecurity'> & {
  place: string;
  title: string;
};

export interface PrReviewReport extends Counts {
  version: 1;
  repo: string;
  number: number;
  url: string;
  head: string;
  outcome: Outcome;
  reason: string;
  remaining: ReportedBotFinding[];
  escalations: ReportedBotFinding[];
  flags: string[];
}

export type Next = Step<Journal, PrReviewReport>;

function wayOn({ status, bot }: BotReview, outcome: Outcome): string | null {
  const again = 'and run `pr review` again';
  if (outcome === 'not-reviewed') return `To go on, ask ${bot.name} for a review yourself, ${again}.`;
  if (outcome === 'escalated') return `To go on, comment ${HOW_TO_REPLY} on the pull request, ${again}.`;
  const isStalled = outcome === 'stalled' || (outcome === 'not-merged' && status.stage.kind === 'stalled');
  if (!isStalled || status.rounds === 0) return null;
  return status.rounds >= status.maxRounds
    ? `To go on, push a fix or raise --max-rounds, ${again}.`
    : `To go on, push a fix or comment \`retry\` on the pull request, ${again}.`;
}

export function end({ review }: ReviewJob, outcome: Outcome, reason: string): End<PrReviewReport> {
  const { repo, pull } = review.snapshot;
  const { rounds, maxRounds, lastScore, sameScoreCount, left, escalations, flags } = review.status;
  const reported = (finding: BotFinding): ReportedBotFinding => {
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
  const text = [outcomeText(review, outcome, reason), wayOn(review, outcome), pull.url]
    .filter(Boolean)
    .join('\n\n');
  return { kind: 'end', exitCode: OUTCOMES[outcome][1], text, ending };
}

/** Ends the loop with the turn the operator's. A question has had its own notification. */
export function handOver(
  job: ReviewJob,
  journal: Journal,
  outcome: Outcome,
  reason: string,
  isReady = false,
): Next {
  const { review, config } = job;
  const event = isReady ? 'ready' : 'stalled';
  const telling = tell(job, outcome, reason, outcome === 'escalated' ? null : event);
  if (telling === null) return end(job, outcome, reason);
  const { number, labels } = review.snapshot.pull;
  const label = config.needsOperatorLabel;
  const labelling: Effect[] = includesName(labels, label) ? [] : [{ type: 'add-label', number, label }];
  const flagged = review.status.flags.map((flag) => warn('flagged', `flagged: ${flag}`, number));
  return act([...labelling, ...telling, ...flagged], journal);
}

/** Waits until `until` at most. Null once this wait has taken `--timeout`. */
export function waitWithin(
  { review, request }: ReviewJob,
  journal: Journal,
  topic: 'review' | 'merge',
  reason: string,
  until: number | null,
): Next | null {
  const { snapshot, now, gaps } = review;
  const about = `${topic} ${snapshot.pull.head}`;
  if (journal.wait?.about !== about) return act([], { ...journal, wait: { about, since: now } });
  const deadline = deadlineAfter(journal.wait.since, request.timeoutMs, gaps);
  return now < deadline
    ? { kind: 'wait', reason, until: Math.min(until ?? deadline, deadline), isBusy: false }
    : null;
}
