import { isGrave } from '../../model/finding.ts';
import { DEFAULT_BOT } from '../../model/products.ts';
import { oneLine } from '../../rules/text/characters.ts';
import { counted } from '../../rules/text/counted.ts';
import { clip } from '../../rules/text/excerpts.ts';
import { describeFinding } from './ledger-lines.ts';
import type { GreploopReport, ReportedFix, ReportedRuling } from './report.ts';
import { describeConfidence } from './review.ts';

const MAX_REASON_LENGTH = 2000;

const FIX_STATUS = { confirmed: 'confirmed gone', remaining: 'remaining', unverified: 'unverified' } as const;

export function headlineOf({
  outcome,
  remaining,
  deferred,
  stops,
  confidence,
  maxReviews,
}: GreploopReport): string {
  const left = `${remaining.length} ${remaining.length === 1 ? 'finding remains' : 'findings remain'}`;
  if (outcome === 'complete') {
    const grave = deferred.filter(isGrave).length;
    if (grave === 0) return 'Complete: nothing is left to fix.';
    return `Complete, but ${grave} deferred P0 or security ${grave === 1 ? 'finding needs' : 'findings need'} your decision.`;
  }
  if (outcome === 'capped') return `Unfinished: ${left} at the cap of ${counted(maxReviews, 'review')}.`;
  if (outcome === 'discrepancy') {
    return `Discrepancy: nothing is marked FIX, yet ${DEFAULT_BOT.title}'s confidence is ${describeConfidence(confidence)}.`;
  }
  const reasons = stops.map(({ message }) => clip(oneLine(message), MAX_REASON_LENGTH));
  return `Unfinished: ${left}. Stopped early, deliberately: ${reasons.join('; ')}`;
}

export function describeReport(report: GreploopReport): string {
  const extensions = report.extensions.map(({ from, to }) => `Cap extended from ${from} to ${to}`);
  const parts = [
    [headlineOf(report)],
    listed('Remaining', report.remaining.map(describeFinding)),
    listed(
      `${DEFAULT_BOT.title}'s reasons`,
      report.discrepancy === null ? [] : [oneLine(report.discrepancy)],
    ),
    [
      `Branch: ${report.branch} at ${report.head.slice(0, 7)}`,
      `Reviews used: ${report.reviews} of ${report.maxReviews}`,
      ...extensions,
      `Confidence: ${describeConfidence(report.confidence)}`,
    ],
    listed('Fixed', report.fixed.map(describeFix)),
    listed('Rejected', report.rejected.map(describeRuling)),
    listed('Deferred', report.deferred.map(describeRuling)),
    listed('Set aside as a patch, not committed', report.patches),
    listed('Uncommitted, and left alone', report.uncommitted.map(oneLine)),
    listed('Warnings', report.warnings.map(oneLine)),
    report.recommendation === null ? [] : [`Recommendation: ${report.recommendation}`],
  ];
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function listed(title: string, items: string[]): string[] {
  return items.length === 0 ? [] : [`${title}:`, ...items.map((item) => `- ${item}`)];
}

function describeFix(fix: ReportedFix): string {
  const state =
    fix.commit === null ? 'applied but unverified' : `${fix.commit.slice(0, 7)}, ${FIX_STATUS[fix.status]}`;
  return `${describeFinding(fix)} (${state})`;
}

function describeRuling(ruling: ReportedRuling): string {
  const reason = [ruling.basis, oneLine(ruling.evidence)].filter(Boolean).join(': ');
  return reason === '' ? describeFinding(ruling) : `${describeFinding(ruling)}\n    ${reason}`;
}
