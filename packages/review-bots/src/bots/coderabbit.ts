import {
  type BotFormat,
  LOST_FINDINGS,
  type Place,
  type Remark,
  type Statement,
  severityOf,
  UNKNOWN_FORMAT,
} from '../format.ts';
import { countIn, gistOf, type Line, linesOf, placeIn, splitAt, withoutTags, wordsOf } from '../markdown.ts';

const LEVEL = /\b(?:critical|major|minor|trivial|info)\b/i;
/** Each level has a coloured dot. */
const DOT = /[🔴🟠🟡🔵🟣]/u;
const EFFORT = /quick win|heavy lift|low value|tradeoff/i;
const LABELS = /^(?:_[^_]+_|\*\*[^*]+\*\*)(?: ?[|·] ?(?:_[^_]+_|\*\*[^*]+\*\*))+$|^_[^_]+_$/;
const SECTION = /^(?:<details>)?(?:<summary>|\*\*)(?:<\w+>)?[^<>\w]*[a-z ]*comments[a-z ]* \(\d+\)/i;
const FILE = /^(?:<details>)?<summary>([^<>]+?)(?:-\d+)* \(\d+\)<\/summary>/;
const ITEM = /^(?:Line range hint )?`(?:([^`]+):)?(\d+(?:-\d+)?)`(?:: ?(.*))?$/;
const NOTICE =
  /<!-- This is an auto-generated comment: (?!summarize)([\w ]+) by coderabbit\.ai -->([\s\S]*?)(?:<!-- end of auto-generated comment: \1 by coderabbit\.ai -->|$)/g;
const RANGE =
  /Reviewing files that changed from the base of the PR and between [0-9a-f]+ and ([0-9a-f]{7,40})/;
const COVERED = /^<!-- final_review_risk_coverage:.*"coveredCommitId":"([0-9a-f]{40})".*"kind":"reviewed"/m;
const RATE_LIMITED: Statement = { kind: 'skipped', reason: 'its review limit is reached for now' };

export const coderabbit: BotFormat = {
  name: 'CodeRabbit',
  logins: ['coderabbitai[bot]'],
  trigger: '@coderabbitai review',
  triggers: /(?<![\w/])@coderabbitai\s+(?:(?:full\s+)?review|resume)\b/i,
  ownsCheck: ({ app, name, source }) =>
    app === 'coderabbitai' || (source === 'status' && name === 'CodeRabbit'),
  readThread: (body) =>
    /^✅ (?:Addressed in commit|Confirmed as addressed)/m.test(wordsOf(body))
      ? null
      : remarkOf(linesOf(body)),
  readPost: (body, isReview) => (isReview ? [readReview(body)] : readComment(wordsOf(body))),
};

/** The first line has a category, a level and an effort. Before 2026 it could have the category alone. */
function remarkOf(lines: Line[]): Remark {
  const [first, ...rest] = lines.slice(
    Math.max(
      lines.findIndex(({ text }) => text !== '' && !text.startsWith('<!--')),
      0,
    ),
  );
  const opening = withoutTags(first?.text ?? '');
  const labels = LABELS.test(opening) || DOT.test(opening) ? opening.split(/[|·]/) : [];
  const unknown = labels.find((label, index) => DOT.test(label) || (index > 0 && !EFFORT.test(label)));
  return {
    severity: severityOf(LEVEL.exec(labels.join(' ').replaceAll('_', ' '))?.[0] ?? unknown),
    isSecurity: labels.some((label) => /security/i.test(label)),
    ...gistOf(labels.length > 0 ? rest : lines),
  };
}

function readReview(body: string): Statement {
  const words = wordsOf(body);
  // "Additional comments" are its notes of approval.
  const sections = splitAt(
    linesOf(body),
    SECTION,
    /<summary>.*(?:Review (?:details|info)|Prompt for all)/i,
  ).filter(([heading]) => !/Additional comments/i.test(heading.text));
  const count = /^\*\*Actionable comments posted: (\d+)\*\*/m.exec(words)?.[1];
  if (count === undefined && sections.length === 0) return noticeIn(words) ?? UNKNOWN_FORMAT;
  const lists = sections.map(([heading, ...lines]) => ({
    count: countIn(heading),
    findings: findingsIn(lines),
  }));
  if (lists.some((list) => list.findings.length < list.count)) return LOST_FINDINGS;
  return { kind: 'reviewed', count: Number(count ?? 0), findings: lists.flatMap(({ findings }) => findings) };
}

/** An item opens with its path and lines, or with its lines alone under the name of a file. */
function findingsIn(lines: Line[]): (Remark & Place)[] {
  return splitAt(lines, ITEM, /^<\/blockquote>|^---$/).map(([opening, ...rest]) => {
    const [, own, range, labels = ''] = ITEM.exec(opening.text) ?? [];
    const file = lines.slice(0, lines.indexOf(opening)).findLast(({ text }) => FILE.test(text));
    const path = own ?? FILE.exec(file?.text ?? '')?.[1] ?? '';
    return { ...placeIn(`${path}:${range}`), ...remarkOf([{ text: labels, isCode: false }, ...rest]) };
  });
}

/** A clean review only edits the walkthrough, whose notices name the head too. */
function readComment(words: string): Statement[] {
  if (!words.includes('summarize by coderabbit.ai')) return [noticeIn(words) ?? []].flat();
  const notices = [...words.matchAll(NOTICE)].flatMap(
    ([, kind = '', text = '']) => noticeOf(kind, text) ?? [],
  );
  const rest = words.replace(NOTICE, '');
  const covered = COVERED.exec(rest)?.[1];
  const isClean = /^No actionable comments were generated/m.test(rest);
  const commit = isClean ? (RANGE.exec(rest)?.[1] ?? (notices.length > 0 ? undefined : covered)) : covered;
  if (commit === undefined || (!isClean && notices.length > 0)) return notices;
  return [...notices, { kind: 'reviewed', commit, count: 0, mayGrow: !isClean }];
}

function noticeOf(kind: string, text: string): Statement | null {
  if (kind === 'review in progress') return { kind: 'running' };
  if (kind === 'rate limited') return RATE_LIMITED;
  if (kind === 'failure') return { kind: 'error' };
  if (kind === 'review paused') return { kind: 'no-verdict', reason: 'it has paused its reviews' };
  if (kind !== 'skip review') return null;
  return /single review|auto(?:matic)?(?: incremental)? reviews/i.test(text)
    ? { kind: 'no-verdict', reason: 'it does not review this pull request unasked' }
    : { kind: 'skipped', reason: 'its settings or its limits leave this pull request out' };
}

function noticeIn(words: string): Statement | null {
  return /^[#\s]*(?:Rate limit exceeded|Review limit reached|Review rate limited)/im.test(words)
    ? RATE_LIMITED
    : null;
}
