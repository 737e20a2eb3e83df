// Whether the rounds are getting anywhere.

import type { BotVerdict } from '../../ports/review-bot.ts';
import { entriesOf, type Recorded } from './record.ts';

function lastScored(record: Recorded[]): Recorded<'round' | 'import'> | undefined {
  return record.findLast((entry) => entry.type === 'round' || entry.type === 'import');
}

export function scoresOf(
  record: Recorded[],
  verdict: BotVerdict | null,
): { lastScore: number | null; sameScoreCount: number } {
  const last = lastScored(record);
  if (!last) return { lastScore: verdict?.score ?? null, sameScoreCount: 0 };
  if (!verdict) return { lastScore: last.score, sameScoreCount: last.sameScoreCount };
  if (verdict.score === null || verdict.score !== last.score)
    return { lastScore: verdict.score, sameScoreCount: 0 };
  return {
    lastScore: verdict.score,
    sameScoreCount: last.sameScoreCount + Number(verdict.commit !== last.head),
  };
}

/** Why a fresh review, with this many findings to triage, is not worth a round; null when it is. */
export function findRut(record: Recorded[], verdict: BotVerdict, findings: number): string | null {
  // An imported count does not say which review it is about, so it ends nothing by itself.
  if (lastScored(record)?.head === verdict.commit) return null;
  if (scoresOf(record, verdict).sameScoreCount > 0) return 'that is the same score from two reviews in a row';

  // With the score switched off, only the number of findings shows progress.
  const earlier = entriesOf(record, 'round').slice(-2);
  if (earlier.length < 2 || [...earlier, verdict].some(({ score }) => score !== null)) return null;
  const counts = [...earlier.map(({ decisions }) => decisions.length), findings];
  const neverFell = counts.every((count, index) => count >= (counts[index - 1] ?? 0));
  return neverFell ? `its findings are not shrinking from round to round (${counts.join(', ')})` : null;
}
