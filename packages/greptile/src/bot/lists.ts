// Findings that a body lists, as opposed to those that open a thread.
import { blocksOf, codeOf } from './fences.ts';
import { parseRemark, type Remark } from './remark.ts';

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
const NUMBERED_PLACE = /^`([^`]+)`, lines? (\d+)(?:-(\d+))?/;
const INLINE_PLACE = /`([^`]+):(\d+)(?:-(\d+))?`/g;
const PROMPT_PLACE = /^(.+):(\d+)(?:-(\d+))?$/;

export const OUTSIDE_DIFF_HEADING = /^(?:<[^<>]+>|[#* ])*(?:Comments Outside Diff|Additional Comments)\b/i;

/** The summary's `Findings` list, whose items point to threads. */
export function findingsList(body: string): ListedRemark[] {
  return itemsUnder(body, /^(?:<h[1-6]>|#{1,6} )Findings\b/i).map(parseItem);
}

/** Findings on lines that are not in the diff, where no thread can be opened. */
export function outsideDiffList(body: string): ListedRemark[] {
  return itemsUnder(body, OUTSIDE_DIFF_HEADING).map(parseItem);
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
  const numbered = NUMBERED_PLACE.exec(firstLine);
  const thread = /#discussion_r(\d+)/.exec(firstLine)?.[1];
  return {
    ...parseRemark((numbered ? rest : [firstLine, ...rest]).join('\n')),
    ...placeOf(numbered ?? [...firstLine.matchAll(INLINE_PLACE)].at(-1) ?? null),
    commit: /\/blob\/([0-9a-f]{40})\//.exec(firstLine)?.[1] ?? null,
    thread: thread === undefined ? null : Number(thread),
  };
}

function placeOf(match: string[] | null): Pick<ListedRemark, 'path' | 'startLine' | 'endLine'> {
  const [, path = '', start = '0', end = start] = match ?? [];
  return { path, startLine: Number(start), endLine: Number(end) };
}
