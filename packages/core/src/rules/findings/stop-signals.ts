import { placeOf, titleOf } from '../../model/finding.ts';
import { entriesByIssue, type Ledger, type LedgerEntry, latestEntries, toFix } from './ledger.ts';
import { overlaps } from './line-map.ts';

/** A sign that more rounds would not converge. */
export interface StopSignal {
  code: 'came-back' | 'own-lines' | 'no-progress';
  message: string;
}

/** The signals that the latest review fires, once it is triaged. */
export function stopSignals(ledger: Ledger): StopSignal[] {
  return [...cameBack(ledger), ...survivedOnOwnLines(ledger), ...noProgress(ledger)];
}

function cameBack(ledger: Ledger): StopSignal[] {
  const histories = entriesByIssue(ledger);
  return latestEntries(ledger)
    .filter((entry) => {
      const before = histories.get(entry.issue)?.findLast(({ review }) => review < entry.review);
      return before !== undefined && before.fixedIn !== null && before.review < entry.review - 1;
    })
    .map(({ finding }) => ({
      code: 'came-back',
      message: `a fixed finding that was gone came back at ${placeOf(finding)}: ${titleOf(finding)}`,
    }));
}

function survivedOnOwnLines(ledger: Ledger): StopSignal[] {
  const secondAttempts = ledger.entries.filter((entry) => entry.isOnOwnLines && entry.fixedIn !== null);
  const survives = (entry: LedgerEntry, attempt: LedgerEntry): boolean =>
    attempt.issue === entry.issue || (entry.isOnOwnLines && overlaps(attempt.span, entry.span));
  return toFix(ledger)
    .filter((entry) => secondAttempts.some((attempt) => survives(entry, attempt)))
    .map(({ finding }) => ({
      code: 'own-lines',
      message: `a finding on lines that the loop itself added survived a second attempt at ${placeOf(finding)}`,
    }));
}

function noProgress(ledger: Ledger): StopSignal[] {
  const now = fixCount(ledger, ledger.reviews);
  const before = fixCount(ledger, ledger.reviews - 1);
  if (before === 0 || now < before) return [];
  return [{ code: 'no-progress', message: `the FIX count did not fall: ${before}, then ${now}` }];
}

function fixCount(ledger: Ledger, review: number): number {
  const marked = ledger.entries.filter((entry) => entry.review === review && entry.ruling?.verdict === 'fix');
  return new Set(marked.map((entry) => entry.issue)).size;
}
