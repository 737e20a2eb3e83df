import { type LineSpan, overlaps, readLineMap } from './line-map.ts';
import { LEAST_LIKENESS, likeness, tellingWords } from './wording.ts';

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
  add(span: LineSpan, body: string, issue: number): void;
  find(span: LineSpan, body: string): number | null;
}

interface KnownFinding extends LineSpan {
  body: string;
  wordCount: number;
  issue: number;
}

interface KnownInFile {
  all: KnownFinding[];
  /** Positions in `all`, so that shared words are counted without comparing each pair of texts. */
  byWord: Map<string, number[]>;
}

export function createIssueIndex(): IssueIndex {
  const files = new Map<string, KnownInFile>();
  return {
    add({ path, startLine, endLine }, body, issue) {
      const file: KnownInFile = files.get(path) ?? { all: [], byWord: new Map() };
      files.set(path, file);
      const words = tellingWords(body);
      for (const word of words) {
        const positions = file.byWord.get(word) ?? [];
        positions.push(file.all.length);
        file.byWord.set(word, positions);
      }
      file.all.push({ path, startLine, endLine, body, wordCount: words.length, issue });
    },
    find(span, body) {
      const file = files.get(span.path);
      return file ? mostAlike(file, span, body) : null;
    },
  };
}

function mostAlike({ all, byWord }: KnownInFile, span: LineSpan, body: string): number | null {
  const words = tellingWords(body);
  const shared = new Uint16Array(all.length);
  for (const word of words) {
    for (const position of byWord.get(word) ?? []) shared[position] = (shared[position] ?? 0) + 1;
  }
  let best: number | null = null;
  let bestLikeness = LEAST_LIKENESS;
  all.forEach((known, position) => {
    if (!overlaps(known, span)) return;
    const fewestWords = Math.min(words.length, known.wordCount);
    const isIdentical = shared[position] === words.length && known.body === body;
    const knownLikeness = isIdentical
      ? Number.POSITIVE_INFINITY
      : likeness(shared[position] ?? 0, fewestWords);
    if (knownLikeness < bestLikeness) return;
    best = known.issue;
    bestLikeness = knownLikeness;
  });
  return best;
}
