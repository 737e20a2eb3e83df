import type { Finding } from '../../model/finding.ts';
import {
  entriesByIssue,
  type LedgerEntry,
  latestEntries,
  seenCount,
  toFix,
} from '../../rules/findings/ledger.ts';
import type { Ruling } from '../../rules/findings/triage.ts';
import { claimOf } from '../../rules/findings/wording.ts';
import { SUMMARY_PATH } from '../../work/summary-finding.ts';
import { type BranchState, changedAmong } from './branch-state.ts';
import type { Run, RunEnding, Stop } from './journal.ts';
import { hasLowConfidence } from './review.ts';

interface ReportedFinding extends Omit<Finding, 'side' | 'suggestion'> {
  /** How many reviews reported it. */
  seen: number;
}

export interface ReportedFix extends ReportedFinding {
  /** `confirmed`: a later review no longer has it. `unverified`: no review has seen the fix. */
  status: 'confirmed' | 'remaining' | 'unverified';
  /** Null for a fix that is applied but not committed. */
  commit: string | null;
}

export type ReportedRuling = ReportedFinding & Pick<Ruling, 'basis' | 'evidence'>;

/** What `greploop --json` prints. */
export interface GreploopReport {
  version: 1;
  outcome: RunEnding;
  stops: Stop[];
  remaining: ReportedFinding[];
  branch: string;
  head: string;
  reviews: number;
  maxReviews: number;
  extensions: Run['extensions'];
  confidence: number | null;
  /** The reviewer's own words, when its score is low although nothing is left to fix. */
  discrepancy: string | null;
  fixed: ReportedFix[];
  rejected: ReportedRuling[];
  deferred: ReportedRuling[];
  patches: string[];
  /** Uncommitted files, which the loop left as they are. */
  uncommitted: string[];
  warnings: string[];
  recommendation: string | null;
}

const REDESIGN =
  'More rounds are unlikely to help: read the remaining findings together, and fix their cause by hand.';

const RECOMMENDATIONS: Record<Stop['code'], string> = {
  'came-back':
    'Two fixes may be undoing each other: read the commits of the loop, and settle the conflict by hand.',
  'own-lines': "Revert the loop's fixes of that region, and solve the original finding by hand.",
  'no-progress': REDESIGN,
  question: 'Run the same greploop command with `--answer "TEXT"`.',
  blocked: 'Remove what blocks the agent and run greploop again; the review is kept.',
  budget:
    'Fix what remains by hand, or raise issue-budget in AGENTS.md, commit that, and run greploop again.',
  'no-commit': 'Fix what remains or was set aside by hand, commit, and run greploop again.',
  'hook-refused': 'Make the hook pass, commit the fixes yourself, and run greploop again.',
  'files-changed': 'Read `git diff`, commit what you want to keep, and run greploop again.',
  'branch-moved': 'Read `git log` and `git status`, then run greploop on the branch again.',
  'setup-changed':
    'Read `git config --list` and the hooks folder, and undo what you did not put there, before you run any other git command.',
};

export function reportOf(state: BranchState, run: Run, outcome: RunEnding): GreploopReport {
  const histories = entriesByIssue(run.ledger);
  const reported = ({ finding, issue }: LedgerEntry): ReportedFinding => {
    const { id, path, startLine, endLine, severity, isSecurity, body } = finding;
    return {
      id,
      path,
      startLine,
      endLine,
      severity,
      isSecurity,
      body,
      seen: seenCount(histories.get(issue) ?? []),
    };
  };
  const ruled = (verdict: Ruling['verdict']): ReportedRuling[] =>
    [...histories.values()]
      .flatMap((history) => lastOfEachClaim(history.filter((entry) => entry.ruling?.verdict === verdict)))
      .map((entry) => ({
        ...reported(entry),
        basis: entry.ruling?.basis ?? null,
        evidence: entry.ruling?.evidence ?? '',
      }));

  const applied = new Set(hasAppliedFixes(state, run) ? toFix(run.ledger) : []);
  const fixed = [...histories.values()].flatMap((history) =>
    lastOfEachClaim(history.filter((entry) => entry.fixedIn !== null || applied.has(entry))).map(
      (entry): ReportedFix => ({
        ...reported(entry),
        status: statusOf(entry, history, run),
        commit: entry.fixedIn,
      }),
    ),
  );
  const isOpen = (entry: LedgerEntry): boolean =>
    entry.fixedIn === null && (entry.ruling?.verdict ?? 'fix') === 'fix';
  const last = run.reviews.at(-1);
  return {
    version: 1,
    outcome,
    stops: run.stops,
    remaining: latestEntries(run.ledger).filter(isOpen).map(reported),
    branch: state.place.branch,
    head: run.head,
    reviews: run.reviews.length,
    maxReviews: run.cap,
    extensions: run.extensions,
    confidence: last?.confidence ?? null,
    discrepancy: outcome === 'discrepancy' ? last?.summary || 'It gave no reason.' : null,
    fixed,
    rejected: ruled('rejected'),
    deferred: ruled('deferred'),
    patches: run.patches.map(({ path }) => path),
    uncommitted: state.changes.map(({ path }) => path),
    warnings: [...new Set(run.reviews.flatMap(({ warnings }) => warnings)), ...run.notes],
    recommendation: recommendationFor(run, outcome),
  };
}

function hasAppliedFixes(state: BranchState, { round, head }: Run): boolean {
  if (!round || round.files.length === 0) return false;
  return state.head !== head || changedAmong(round.files, state).length > 0;
}

/** Entries of one issue can be different claims, and none of those may drop out of the report. */
function lastOfEachClaim(entries: LedgerEntry[]): LedgerEntry[] {
  const lastReviews = new Map(entries.map(({ finding, review }) => [claimOf(finding.body), review]));
  return entries.filter(({ finding, review }) => lastReviews.get(claimOf(finding.body)) === review);
}

function statusOf(entry: LedgerEntry, history: LedgerEntry[], run: Run): ReportedFix['status'] {
  const { reviews } = run.ledger;
  if (entry.review === reviews) return 'unverified';
  if (history.some(({ review }) => review === reviews)) return 'remaining';
  // The last summary was not read, and may still say the same.
  return entry.finding.path === SUMMARY_PATH && hasLowConfidence(run) ? 'unverified' : 'confirmed';
}

export function recommendationFor({ stops, reviews }: Run, outcome: RunEnding): string | null {
  if (outcome !== 'capped') return stops[0] ? RECOMMENDATIONS[stops[0].code] : null;
  return `To go on with the same ledger, run the same greploop command with \`--max-reviews ${reviews.length + 1}\`; or fix what remains by hand.`;
}
