import { say, warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { DEFAULT_BOT } from '../../model/products.ts';
import type { LocalReview, LocalReviewOutcome } from '../../ports/local-reviewer.ts';
import { recordReview } from '../../rules/findings/ledger.ts';
import { counted } from '../../rules/text/counted.ts';
import { historyOf } from './history.ts';
import { type BranchJournal, type Run, type Running, withRun } from './journal.ts';

const KEPT_REVIEWS = 8;
const LOWEST_GOOD_CONFIDENCE = 4;

export function isHeadReviewed(run: Run): boolean {
  return run.reviews.at(-1)?.head === run.head;
}

export function paidReviewOf({ paid, run }: Running): LocalReview | undefined {
  return paid.find(
    ({ head, base, reviewer }) => head === run.head && base === run.base && reviewer === run.reviewer,
  )?.review;
}

export function reviewHead(journal: Running): Act<BranchJournal> {
  const { head, base, reviewer, earlierRun, reviews, cap } = journal.run;
  const name = `review ${reviews.length + 1} of ${cap}`;
  const paid = paidReviewOf(journal);
  if (paid) return enter(journal, name, paid);
  if (earlierRun === null) {
    return ask([{ type: 'findEarlierRun', port: 'localReviewer', request: { head } }], (found) =>
      withRun(journal, { earlierRun: found }),
    );
  }
  const history = reviewer === undefined ? undefined : historyOf(journal);
  return ask(
    [
      say(
        'review-started',
        `${name}: ${nameOfReviewer(journal.run)} is reading ${head.slice(0, 7)}, which can take minutes`,
      ),
      { type: 'review', port: 'localReviewer', request: { head, base, earlierRun, history } },
    ],
    (outcome) => afterReview(journal, outcome),
    { role: 'executor', stage: 'start' },
  );
}

function afterReview(journal: Running, { spends = [], halt, ...review }: LocalReviewOutcome): BranchJournal {
  const { run, paid } = journal;
  const charged = withRun(journal, { spends: [...run.spends, ...spends] });
  if (halt) {
    const answers = halt.code === 'question' ? [...run.answers, halt.message] : run.answers;
    return withRun(charged, { stops: [halt], answers, turn: run.turn + 1 });
  }
  const { head, base, reviewer } = run;
  return { ...charged, paid: [...paid, { head, base, reviewer, review }].slice(-KEPT_REVIEWS) };
}

function nameOfReviewer({ reviewer }: Run): string {
  return reviewer === undefined ? DEFAULT_BOT.title : 'the reviewer';
}

function enter(journal: Running, name: string, { findings, ...review }: LocalReview): Act<BranchJournal> {
  const { run } = journal;
  const reproduced = Object.values(review.repros ?? {}).filter(({ outcome }) => outcome === 'fails');
  const tally = review.repros
    ? `${counted(findings.length, 'finding')}, ${reproduced.length} reproduced`
    : `${counted(findings.length, 'comment')}, confidence ${describeConfidence(review.confidence)}`;
  return act(
    [
      say('reviewed', `${name}: ${tally}`),
      ...review.warnings.map((warning) => warn('review-warning', `${nameOfReviewer(run)}: ${warning}`)),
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
