// Findings that a body lists, as opposed to those that open a thread.
import { blocksOf, codeOf, linesOutsideCode } from './fences.ts';
import { badgesIn, parseRemark, type Remark } from './remark.ts';

export interface ListedRemark extends Remark {
  /** Empty, with lines of 0, when the item names no place. */
  path: string;
  startLine: number;
  endLine: number;
  /** The commit in its link to the code. */
  commit: string | null;
  /** The inline comment that it links to. */
  thread: number | null;
}

const HEADING = /^(?:<details[^<>]*>|<summary>)*(?:<h[1-6]>|#{1,6} )/;
const ITEM = /^(?:\d+\.|[-*]) +/;
const NUMBERED_PLACE = /^`([^`]+?)(?:`,? lines? |:(?=\d)|`)(\d+)?(?:-(\d+))?/;
const FILE_AFTER_TITLE = /\*\*\s+`([^`]+)`/;
const PLACE_ALONE = /^`[^`]+`(?:, lines? \d|\s*(?:\(\[link\]|$))/;
const INLINE_PLACE = /`([^`]+):(\d+)(?:-(\d+))?`/g;
const PROMPT_PLACE = /^(.+):(\d+)(?:-(\d+))?$/;

export const OUTSIDE_DIFF_HEADING = /^(?:<[^<>]+>|[#* ])*(?:Comments Outside Diff|Additional Comments)\b/i;

/** The summary's `Findings` list, whose items point to threads. */
export function findingsList(body: string): ListedRemark[] {
  return itemsUnder(body, /^(?:<h[1-6]>|#{1,6} )Findings\b/i).map(parseItem);
}

/** Findings on lines that are not in the diff, where no thread can be opened. */
export function outsideDiffList(body: string): ListedRemark[] {
  const items = itemsUnder(body, OUTSIDE_DIFF_HEADING).map(parseItem);
  const heading = linesOutsideCode(body).find((line) => OUTSIDE_DIFF_HEADING.test(line)) ?? '';
  if (Number(/\((\d+)\)/.exec(heading)?.[1] ?? 0) <= items.length) return items;
  // It counts more than we can tell apart, so their levels are unknown and the whole text goes to triage.
  const rest = body.slice(body.indexOf(heading) + heading.length);
  return [...items, { ...parseItem(['**Findings outside the diff**', rest]), severity: 'UNREADABLE' }];
}

/** The prompt for fixing everything at once. It gives no levels, and may hold findings with no thread. */
export function promptList(body: string): ListedRemark[] {
  const prompts = blocksOf(body).filter((block) => block.language === 'markdown');
  const issues = prompts.flatMap((block) =>
    codeOf(block)
      .split(/^### Issue \d+.*\n/m)
      .slice(1),
  );
  return issues.map((issue) => {
    const [firstLine = '', ...rest] = issue.trim().split('\n');
    const place = PROMPT_PLACE.exec(firstLine.trim());
    const text = (place ? rest.join('\n') : issue).trim().replace(/\n---$/, '');
    return { ...parseRemark(text), ...placeOf(place), commit: null, thread: null };
  });
}

/** Each item starts at the margin, and its further lines are indented. */
function itemsUnder(body: string, heading: RegExp): string[][] {
  const items: string[][] = [];
  let isInside = false;
  let item: string[] | null = null;
  for (const block of blocksOf(body)) {
    for (const line of block.lines) {
      if (block.language !== null || line === '' || line.startsWith(' ')) {
        item?.push(line.replace(/^ {1,3}/, ''));
      } else if (isInside && ITEM.test(line)) {
        item = [line.replace(ITEM, '')];
        items.push(item);
      } else {
        item = null;
        if (heading.test(line)) isInside = true;
        else if (HEADING.test(line) || line.startsWith('<!-- /greptile')) isInside = false;
      }
    }
  }
  return items;
}

function parseItem([firstLine = '', ...rest]: string[]): ListedRemark {
  const isBadgeBelow =
    badgesIn(firstLine).length === 0 && badgesIn(rest.find((line) => line.trim()) ?? '').length > 0;
  // An item may open with its place, which can lack a line or be a phrase, and have the finding below.
  const opensWithPlace = isBadgeBelow || PLACE_ALONE.test(firstLine);
  const place = opensWithPlace
    ? NUMBERED_PLACE.exec(firstLine)
    : ([...firstLine.matchAll(INLINE_PLACE)].at(-1) ?? FILE_AFTER_TITLE.exec(firstLine));
  const thread = /#discussion_r(\d+)/.exec(firstLine)?.[1];
  return {
    ...parseRemark((opensWithPlace ? rest : [firstLine, ...rest]).join('\n')),
    ...placeOf(place),
    commit: /\/blob\/([0-9a-f]{40})\//.exec(firstLine)?.[1] ?? null,
    thread: thread === undefined ? null : Number(thread),
  };
}

function placeOf(match: string[] | null): Pick<ListedRemark, 'path' | 'startLine' | 'endLine'> {
  const [, path = '', start = '0', end = start] = match ?? [];
  return { path, startLine: Number(start), endLine: Number(end) };
}
