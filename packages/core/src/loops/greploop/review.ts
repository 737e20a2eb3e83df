import { say, warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import type { LocalReview } from '../../ports/local-reviewer.ts';
import { recordReview } from '../../rules/findings/ledger.ts';
import { counted } from '../../rules/text/counted.ts';
import { type Journal, type Run, type Running, withRun } from './journal.ts';

const KEPT_REVIEWS = 8;
const LOWEST_GOOD_CONFIDENCE = 4;

export function isHeadReviewed(run: Run): boolean {
  return run.reviews.at(-1)?.head === run.head;
}

export function reviewHead(journal: Running): Act<Journal> {
  const { head, base, earlierRun, reviews, cap } = journal.run;
  const name = `review ${reviews.length + 1} of ${cap}`;
  const paid = journal.paid.find((each) => each.head === head && each.base === base);
  if (paid) return enter(journal, name, paid.review);
  if (earlierRun === null) {
    return ask([{ type: 'findEarlierRun', port: 'localReviewer', request: { head } }], (found) =>
      withRun(journal, { earlierRun: found }),
    );
  }
  return ask(
    [
      say('review-started', `${name}: Greptile is reading ${head.slice(0, 7)}, which can take minutes`),
      { type: 'review', port: 'localReviewer', request: { head, base, earlierRun } },
    ],
    (review) => ({ ...journal, paid: [...journal.paid, { head, base, review }].slice(-KEPT_REVIEWS) }),
    { role: 'executor', stage: 'start' },
  );
}

function enter(journal: Running, name: string, { findings, ...review }: LocalReview): Act<Journal> {
  const { run } = journal;
  const count = counted(findings.length, 'comment');
  return act(
    [
      say('reviewed', `${name}: ${count}, confidence ${describeConfidence(review.confidence)}`),
      ...review.warnings.map((warning) => warn('review-warning', `Greptile: ${warning}`)),
    ],
    withRun(journal, {
      ledger: recordReview(run.ledger, findings),
      reviews: [...run.reviews, { ...review, head: run.head }],
      earlierRun: null,
      isLedgerShown: false,
    }),
  );
}

export function describeConfidence(confidence: number | null): string {
  return confidence === null ? 'n/a' : `${confidence}/5`;
}

export function hasLowConfidence(run: Run): boolean {
  const confidence = run.reviews.at(-1)?.confidence ?? null;
  return confidence !== null && confidence < LOWEST_GOOD_CONFIDENCE;
}
