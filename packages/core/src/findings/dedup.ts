import { overlaps, readLineMap, type Span } from './line-map.ts';
import { createVocabulary, LEAST_LIKENESS, likeness } from './wording.ts';

/** The part of a finding that decides which issue it is. */
export interface Remark {
  path: string;
  /** Counted from 1, both ends included. */
  startLine: number;
  endLine: number;
  /** Lines on the `old` side belong to the base of the branch, so no later commit moves them. */
  side?: 'old' | 'new';
  body: string;
}

/**
 * Says which findings of a new review were seen before. Two are the same when they share a path, their
 * lines overlap, and they describe the same issue; in doubt they are the same.
 *
 * @param diff `git diff` from the commit that `earlier` is about to the one that `current` is about.
 * Earlier findings follow its renames and line changes.
 * @returns For each of `current`, the index of the most alike of `earlier`, or null when it is new.
 */
export function matchFindings(
  earlier: readonly Remark[],
  current: readonly Remark[],
  diff = '',
): (number | null)[] {
  const lineMap = readLineMap(diff);
  const index = createIssueIndex();
  earlier.forEach((remark, position) => {
    const moved = lineMap.move(remark);
    index.add(remark.side === 'old' ? { ...remark, path: moved.path } : moved, remark.body, position);
  });
  return current.map((remark) => index.find(remark, remark.body));
}

interface IssueIndex {
  add(span: Span, body: string, issue: number): void;
  find(span: Span, body: string): number | null;
}

interface Known {
  span: Span;
  body: string;
  words: number[];
  issue: number;
}

export function createIssueIndex(): IssueIndex {
  const wordsOf = createVocabulary();
  const byPath = new Map<string, Known[]>();
  return {
    add({ path, startLine, endLine }, body, issue) {
      const known = byPath.get(path) ?? [];
      known.push({ span: { path, startLine, endLine }, body, words: wordsOf(body), issue });
      byPath.set(path, known);
    },
    find(span, body) {
      const nearby = (byPath.get(span.path) ?? []).filter((known) => overlaps(known.span, span));
      const identical = nearby.find((known) => known.body === body);
      return identical ? identical.issue : mostAlike(nearby, wordsOf(body));
    },
  };
}

function mostAlike(candidates: Known[], words: number[]): number | null {
  let best: number | null = null;
  let bestLikeness = LEAST_LIKENESS;
  for (const candidate of candidates) {
    const candidateLikeness = likeness(words, candidate.words);
    if (candidateLikeness < bestLikeness) continue;
    best = candidate.issue;
    bestLikeness = candidateLikeness;
  }
  return best;
}
