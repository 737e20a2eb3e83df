import { linesOutsideCode } from './fences.ts';
import { findingsList, type ListedRemark, outsideDiffList, promptList } from './lists.ts';

export interface Summary {
  kind: 'summary';
  text: string;
  score: number | null;
  /** True when it seems to give a score in a form that we do not know. That is not "no score". */
  isScoreUnreadable: boolean;
  /** From the footer, and possibly short. */
  reviewedSha: string | null;
  reviewCount: number | null;
  /** Pointers to findings that were posted elsewhere. */
  listed: ListedRemark[];
  /** Findings that are written out here. */
  findings: ListedRemark[];
}

const SCORE_MARKER = /^<!-- greptile_confidence_score: ?(\S*) -->$/;
const HEADING = /^(?:<details[^<>]*>|<summary>)*(?:<h[1-6]>|#{1,6} )/;
const HEADING_SCORE = /confidence score: ?([0-5]) ?\/ ?5$/i;
const PLAIN_SCORE = /\b(?:score|confidence): {0,3}([0-5]) ?\/ ?5(?!\d|\.\d)/gi;
const SCORE_LINE = /^(?:confidence|score)(?: \w+)? ?[:=]/i;
const FOOTER = /^<sub>(?:Reviews \((\d+)\)[:· ]+)?Last reviewed commit: (.*)/;
const TITLE = /^Greptile (?:Summary|Overview)$/i;

/** Null when the body is no summary. In a review's body, a plain `Score: 4/5` makes one. */
export function parseSummary(body: string, isReview: boolean): Summary | null {
  const lines = linesOutsideCode(body).filter((line) => !line.startsWith('>'));
  const headings = lines.filter((line) => HEADING.test(line)).map(plainText);
  const footer = FOOTER.exec(lines.findLast((line) => FOOTER.test(line)) ?? '');
  const scores = statedScores(lines, headings, isReview);
  const hasScoreHeading = headings.some((heading) => /\bconfidence\b/i.test(heading));
  const isTitled = lines.includes('<!-- greptile_summary -->') || headings.some((text) => TITLE.test(text));
  const hasScoreLine = lines.some((line) => SCORE_LINE.test(plainText(line)));
  const givesScore = scores.length > 0 || hasScoreHeading;
  if (!isTitled && !footer && !givesScore && !(isReview && hasScoreLine)) return null;

  const [only = ''] = scores;
  const score = new Set(scores).size === 1 && /^[0-5]$/.test(only) ? Number(only) : null;
  const listed = findingsList(body);
  return {
    kind: 'summary',
    text: body,
    score,
    isScoreUnreadable: score === null && (givesScore || hasScoreLine),
    reviewedSha: shaOf(footer?.[2] ?? ''),
    reviewCount: footer?.[1] === undefined ? null : Number(footer[1]),
    listed,
    findings: [...outsideDiffList(body), ...(listed.length === 0 ? promptList(body) : [])],
  };
}

/** From the most reliable place that has any. Prose and tables are full of other ratios. */
function statedScores(lines: string[], headings: string[], isReview: boolean): string[] {
  const marked = lines.flatMap((line) => SCORE_MARKER.exec(line)?.[1] ?? []);
  if (marked.length > 0) return marked;
  const headed = headings.flatMap((heading) => HEADING_SCORE.exec(heading)?.[1] ?? []);
  if (headed.length > 0 || !isReview) return headed;
  const prose = lines.filter((line) => !line.startsWith('|')).map(plainText);
  return prose.flatMap((line) => [...line.matchAll(PLAIN_SCORE)].map(([, score = '']) => score));
}

function plainText(line: string): string {
  return line.replace(/`[^`]*`|<[^<>]*>|[*_#]/g, '').trim();
}

/** The last link, because the commit's subject comes before it and can say anything. */
function shaOf(footer: string): string | null {
  const links = [...footer.matchAll(/\/commit\/([0-9a-f]{40})\)/g)];
  return links.at(-1)?.[1] ?? /^`?([0-9a-f]{7,40})`?(?:<| |$)/.exec(footer)?.[1] ?? null;
}
