import * as z from 'zod';
import { type Finding, findingSchema, inTriageOrder, isGraver } from '../../model/finding.ts';
import { createIssueIndex } from './dedup.ts';
import { type LineMap, type LineSpan, overlaps, readLineMap, spanSchema } from './line-map.ts';
import { type Ruling, type Rulings, rulingSchema } from './triage.ts';
import { claimOf } from './wording.ts';

const entrySchema = z.object({
  finding: findingSchema,
  /** The review that reported it, counted from 1. */
  review: z.number(),
  /** Entries that are the same finding share this number. They still have a ruling each. */
  issue: z.number(),
  /** Where its lines are now. */
  span: spanSchema,
  /** Whether those lines have changed since it was reported. */
  isTouched: z.boolean(),
  /** Whether it was reported on lines that a fix had added. */
  isOnOwnLines: z.boolean(),
  ruling: rulingSchema.nullable(),
  /** The commit that was meant to fix it. */
  fixedIn: z.string().nullable(),
});

export const ledgerSchema = z.object({
  reviews: z.number(),
  entries: z.array(entrySchema),
  /** The lines that fixes added, where they are now. */
  ownLines: z.array(spanSchema),
});

/** One finding in one review. */
export type LedgerEntry = z.infer<typeof entrySchema>;
/** Every finding of every review, and what became of it. */
export type Ledger = z.infer<typeof ledgerSchema>;

export const EMPTY_LEDGER: Ledger = { reviews: 0, entries: [], ownLines: [] };

export function recordReview(ledger: Ledger, findings: readonly Finding[]): Ledger {
  return addFindings({ ...ledger, reviews: ledger.reviews + 1 }, findings);
}

/** Adds findings to the latest review. */
export function addFindings(ledger: Ledger, findings: readonly Finding[]): Ledger {
  const index = createIssueIndex();
  for (const { span, finding, issue } of ledger.entries) index.add(span, finding.body, issue);
  const byClaim = grouped(ledger, (entry) => claimOf(entry.finding.body));
  let lastIssue = ledger.entries.reduce((highest, entry) => Math.max(highest, entry.issue), 0);

  const added = inTriageOrder(findings).map((finding): LedgerEntry => {
    const span = { path: finding.path, startLine: finding.startLine, endLine: finding.endLine };
    const issue = index.find(span, finding.body) ?? ++lastIssue;
    index.add(span, finding.body, issue);
    return {
      finding,
      review: ledger.reviews,
      issue,
      span,
      isTouched: false,
      isOnOwnLines: finding.side === 'new' && ledger.ownLines.some((own) => overlaps(own, span)),
      ruling: inheritedRuling(finding, byClaim.get(claimOf(finding.body)) ?? []),
      fixedIn: null,
    };
  });
  return { ...ledger, entries: [...ledger.entries, ...added] };
}

/** Sameness gives way to doubt, so it is not enough here: only the very same claim keeps its ruling. */
function inheritedRuling(finding: Finding, sameClaims: LedgerEntry[]): Ruling | null {
  const earlier = sameClaims.findLast(
    (entry) => overlaps(entry.span, finding) && entry.finding.side === finding.side,
  );
  if (!earlier || earlier.isTouched || isGraver(finding, earlier.finding)) return null;
  return earlier.ruling?.verdict === 'fix' ? null : earlier.ruling;
}

/** Each issue's entries, oldest first. */
export function entriesByIssue(ledger: Ledger): Map<number, LedgerEntry[]> {
  return grouped(ledger, (entry) => entry.issue);
}

function grouped<Key>({ entries }: Ledger, keyOf: (entry: LedgerEntry) => Key): Map<Key, LedgerEntry[]> {
  const groups = new Map<Key, LedgerEntry[]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const group = groups.get(key) ?? [];
    group.push(entry);
    groups.set(key, group);
  }
  return groups;
}

/** How many reviews reported the issue that has these entries. */
export function seenCount(history: readonly LedgerEntry[]): number {
  return new Set(history.map((entry) => entry.review)).size;
}

/** The entries of the latest review, in triage order. */
export function latestEntries(ledger: Ledger): LedgerEntry[] {
  return ledger.entries.filter((entry) => entry.review === ledger.reviews);
}

export function untriaged(ledger: Ledger): Finding[] {
  return latestEntries(ledger)
    .filter((entry) => entry.ruling === null)
    .map((entry) => entry.finding);
}

/** What the latest review leaves to fix, in triage order. */
export function toFix(ledger: Ledger): LedgerEntry[] {
  return latestEntries(ledger).filter((entry) => entry.ruling?.verdict === 'fix' && entry.fixedIn === null);
}

/** Rules on findings of the latest review. */
export function recordRulings(ledger: Ledger, rulings: Rulings): Ledger {
  const entries = ledger.entries.map((entry) => {
    const ruling = entry.review === ledger.reviews && rulings.get(entry.finding.id);
    return ruling ? { ...entry, ruling } : entry;
  });
  return { ...ledger, entries };
}

/** Notes the commit that answers everything in `toFix`, and moves all lines through its diff. */
export function recordFix(ledger: Ledger, { commit, diff }: { commit: string; diff: string }): Ledger {
  const fixed = new Set(toFix(ledger));
  const entries = ledger.entries.map((entry) => (fixed.has(entry) ? { ...entry, fixedIn: commit } : entry));
  const lineMap = readLineMap(diff);
  const moved = follow({ ...ledger, entries }, lineMap);
  return { ...moved, ownLines: [...moved.ownLines, ...lineMap.added] };
}

/** Moves all lines through commits that are not the loop's fixes. */
export function followDiff(ledger: Ledger, diff: string): Ledger {
  return follow(ledger, readLineMap(diff));
}

function follow(ledger: Ledger, lineMap: LineMap): Ledger {
  const entries = ledger.entries.map((entry) => {
    const moved: LineSpan = lineMap.move(entry.span);
    if (entry.finding.side === 'old') return { ...entry, span: { ...entry.span, path: moved.path } };
    return { ...entry, span: moved, isTouched: entry.isTouched || lineMap.touches(entry.span) };
  });
  return { ...ledger, entries, ownLines: ledger.ownLines.flatMap((own) => lineMap.survivors(own)) };
}
