// How a bot's rounds ended, as the operator is told.

import { type Effect, warn } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { EXIT } from '../../model/errors.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import { threadOf } from '../job.ts';
import type { Journal } from '../journal.ts';
import { notification } from '../notify.ts';
import { isPosted } from './record.ts';
import { type BotReview, type ReviewedJob, recordPost } from './review.ts';
import { isBlocking } from './status.ts';
import { describeFinding, shortSentence } from './wording.ts';

const FINDINGS_LISTED = 20;
const MAX_REASON = 2000;

export const OUTCOMES = {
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

/** The summary that the operator gets: in the terminal, on the pull request and as a notification. */
export function outcomeText({ status }: BotReview, outcome: Outcome, reason: string): string {
  const { rounds, maxRounds, lastScore, left, escalations, flags } = status;
  const list = (heading: string, items: string[]): string[] => {
    const more = items.length > FINDINGS_LISTED ? [`… and ${items.length - FINDINGS_LISTED} more`] : [];
    return items.length === 0
      ? []
      : [[heading, ...[...items.slice(0, FINDINGS_LISTED), ...more].map((item) => `- ${item}`)].join('\n')];
  };
  return [
    `${OUTCOMES[outcome][0]}: ${shortSentence(reason, MAX_REASON)}.\nRounds: ${rounds} of ${maxRounds}. Last score: ${lastScore === null ? 'none' : `${lastScore}/5`}.`,
    ...list(
      'Escalated:',
      escalations.map(({ finding }) => `ID ${finding.id}, ${describeFinding(finding)}`),
    ),
    ...list('Findings left:', left.map(describeFinding)),
    ...list('Flagged changes:', flags),
  ].join('\n\n');
}

/** The notification and then the post, whose marker tells every machine that both are done. Null once it is there. */
export function tell(
  job: ReviewedJob,
  outcome: Outcome,
  reason: string,
  event: 'ready' | 'stalled' | 'merged' | null,
): Effect[] | null {
  const { review } = job;
  const id = `bot-ending-${hashText(JSON.stringify([review.snapshot.pull.head, review.status.rounds, outcome, reason]))}`;
  if (isPosted(review.conversation, id)) return null;
  const text = outcomeText(review, outcome, reason);
  const post = recordPost(review, `[executor] ${text}`, { id, kind: 'notice' }, { type: 'ending' });
  return event === null ? [post] : [notification(job, event, id, text), post];
}

/** A stall over lesser findings leaves the verdict to the reviewer, so nothing else would tell of it. */
export function tellOfStall(job: ReviewedJob, journal: Journal): Act<Journal> | null {
  const { stage, left } = job.review.status;
  if (stage.kind !== 'stalled' || left.some(isBlocking)) return null;
  const reason = `${stage.reason}; no grave finding is left, so the reviewer decides`;
  const telling = tell(job, 'stalled', reason, 'stalled');
  return telling && act([...telling, warn('bot-stalled', reason, threadOf(job))], journal);
}
