import { linesOutsideCode } from './fences.ts';
import { type ListedRemark, OUTSIDE_DIFF_HEADING, outsideDiffList } from './lists.ts';
import { parseSummary, type Summary } from './summary.ts';

const LOGINS = ['greptile-apps[bot]', 'greptile-apps-staging[bot]'];

const SKIPS = [
  ['too_many_files', /Too many files changed for review/i, 'too many files changed'],
  ['no_reviewable_files', /No reviewable files/i, 'it has no reviewable files'],
  ['excluded_author', /excluded authors list/i, 'its author is on the excluded authors list'],
  ['label', /PR label .{1,100} disables reviews/i, 'one of its labels disables reviews'],
] as const;
const QUOTAS = [
  [/limit for trial accounts/i, 'the credit limit for trial accounts is reached'],
  [/trial has ended/i, 'the trial has ended'],
  [/Greptile has paused reviews on this repository/i, 'reviews are paused on this repository'],
] as const;
const CRASH = /Greptile encountered an error while reviewing/i;
const TALLY = /^<sub>(\d+) files? reviewed, (\d+|no) comments?<\/sub>$/m;

type Notice =
  | { kind: 'skipped'; reason: (typeof SKIPS)[number][0]; why: string }
  | { kind: 'quota'; why: string }
  | { kind: 'error' };

/** What one comment or review of the bot says. `reply` is whatever we do not recognise. */
export type Statement =
  | Summary
  | Notice
  | { kind: 'outside_diff'; findings: ListedRemark[] }
  | { kind: 'tally'; filesReviewed: number; commentCount: number }
  | { kind: 'empty' | 'reply' };

/** The whole login: people quote the bot, and anyone can register a name that looks like its own. */
export function isGreptile(login: string | undefined): boolean {
  return LOGINS.includes(login?.toLowerCase() ?? '');
}

export function parseBody(body: string, isReview: boolean): Statement {
  if (body.trim() === '') return { kind: 'empty' };
  const lines = linesOutsideCode(body.trim());
  const words = lines.join('\n');
  const notice = parseNotice(words);
  // A summary or a finding may be about code that deals in trials and errors.
  if (notice && lines.includes('<!-- greptile-status -->')) return notice;
  const summary = parseSummary(body.trim(), isReview);
  if (summary) return summary;
  if (lines.some((line) => OUTSIDE_DIFF_HEADING.test(line))) {
    return { kind: 'outside_diff', findings: outsideDiffList(body) };
  }
  if (notice) return notice;
  const [, files, comments] = TALLY.exec(words) ?? [];
  if (files === undefined) return { kind: 'reply' };
  return {
    kind: 'tally',
    filesReviewed: Number(files),
    commentCount: comments === 'no' ? 0 : Number(comments),
  };
}

/** The summary in the bot's block of a description. The rest is the author's, or another bot's. */
export function parseDescription(description: string): Summary | null {
  const [, block] = description.split(/^<!-- greptile_comment -->/m);
  const [own, after] = block?.split(/^<!-- \/greptile_comment -->/m) ?? [];
  return own === undefined || after === undefined ? null : parseSummary(own, false);
}

function parseNotice(words: string): Notice | null {
  const skip = SKIPS.find(([, phrase]) => phrase.test(words));
  if (skip) return { kind: 'skipped', reason: skip[0], why: skip[2] };
  const quota = QUOTAS.find(([phrase]) => phrase.test(words));
  if (quota) return { kind: 'quota', why: quota[1] };
  return CRASH.test(words) ? { kind: 'error' } : null;
}
