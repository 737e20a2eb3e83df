import {
  type BotFormat,
  LOST_FINDINGS,
  type Place,
  type Remark,
  type Reviewed,
  type Statement,
  severityOf,
  UNKNOWN_FORMAT,
} from '../format.ts';
import { countIn, gistOf, type Line, linesOf, placeIn, splitAt, withoutTags, wordsOf } from '../markdown.ts';

const LOGIN = 'copilot-pull-request-reviewer[bot]';
const TALLY = /^Copilot reviewed .{0,80}\bgenerated (\d+|no)(?: new)? comments?/m;
const VERDICT = /^#{2,3} \W*(Approval recommended|Approved|Changes recommended|Needs a closer look)\s*$/m;
const OPEN = /(?:\*\*|<strong>)(?:(\d+) open (?:issue|finding)|Open \((\d+)\)|Findings:\*\* (\d+))/;
const LEVEL = /alt="([^"]*) severity"/i;
const SECTION =
  /^(?:<details[^<>]*>)?(?:<summary>(?:<strong>)?|#{2,4} )(?:Previously missed|Suppressed comments|Comments? suppressed)/i;
const PLACE = /^(?:\*\*|`)([^*`]+:\d+(?:-\d+)?|[^\s*`]+[./][^\s*`]+)(?:\*\*|`)$/;

export const copilot: BotFormat = {
  name: 'Copilot',
  // Its comments on lines come from another login than its reviews.
  logins: [LOGIN, 'copilot', 'copilot[bot]'],
  // A mention would start Copilot's coding agent.
  trigger: '[executor] Asked Copilot for a review.',
  triggers: null,
  reviewer: LOGIN,
  ownsCheck: ({ name, workflow, notCi }) =>
    name === 'copilot-pull-request-reviewer' || (notCi === 'forge' && /copilot.*review/i.test(workflow)),
  readThread: (body) => ({
    severity: severityOf(LEVEL.exec(body)?.[1]),
    isSecurity: false,
    ...gistOf(linesOf(body)),
  }),
  readPost: (body, isReview) => (isReview ? [readReview(body)] : []),
};

function readReview(body: string): Statement {
  const words = wordsOf(body);
  if (/^Copilot .{0,60}(?:unable|wasn['’]t able) to review/.test(words)) {
    if (/quota/i.test(words))
      return { kind: 'out-of-credit', reason: 'the quota for its reviews is used up' };
    if (/encountered an error/i.test(words)) return { kind: 'error' };
    return { kind: 'skipped', reason: 'it could not review the files of this pull request' };
  }
  const sections = splitAt(linesOf(body), SECTION, /<summary><strong>/);
  const lists = sections.map(([heading, ...lines]) => ({
    count: countIn(heading),
    findings: findingsIn(lines),
  }));
  if (lists.some((list) => list.findings.length < list.count)) return LOST_FINDINGS;
  const findings = lists.flatMap((list) => list.findings);

  const verdict = VERDICT.exec(words)?.[1];
  if (verdict === undefined) {
    const count = TALLY.exec(words)?.[1];
    if (count !== undefined) return { kind: 'reviewed', count: Number(count) || 0, findings };
    return /^## Pull request overview$/im.test(words)
      ? { kind: 'reviewed', count: 0, findings }
      : UNKNOWN_FORMAT;
  }
  const open = Number(OPEN.exec(words)?.slice(1).find(Boolean) ?? 0);
  // It cannot want changes and name none.
  const count = Math.max(open, Number(verdict === 'Changes recommended'));
  return { kind: 'reviewed', count, findings, levels: levelsIn(words) };
}

function levelsIn(words: string): Reviewed['levels'] {
  return words.split('\n').flatMap((line): NonNullable<Reviewed['levels']> => {
    const [level, thread] = [LEVEL.exec(line)?.[1], /#discussion_r(\d+)/.exec(line)?.[1]];
    return level === undefined || thread === undefined ? [] : [[Number(thread), severityOf(level)]];
  });
}

/** An item opens with its place, and may have a title and a level in the summary above that. */
function findingsIn(lines: Line[]): (Remark & Place)[] {
  return splitAt(lines, PLACE, /^<\/?details|^- \*\*Files reviewed/).map(([place, ...rest]) => {
    const above = lines.slice(0, lines.indexOf(place)).findLast(({ text }) => text !== '')?.text ?? '';
    const summary = above.includes('<summary>') ? above : '';
    const { body, suggestion } = gistOf(rest);
    return {
      ...placeIn(PLACE.exec(place.text)?.[1] ?? ''),
      severity: severityOf(LEVEL.exec(summary)?.[1]),
      isSecurity: false,
      body: [withoutTags(summary), body.replace(/^\* /, '')].filter(Boolean).join('\n\n'),
      suggestion,
    };
  });
}
