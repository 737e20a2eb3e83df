// The little that is needed of the Markdown and HTML in which bots write.
import { splitAtFences } from '@agent-loop/core/internal';
import type { Place, Remark } from './format.ts';

export interface Line {
  text: string;
  isCode: boolean;
}

/** Without the marks of a quotation, since bots put findings inside callouts. */
export function linesOf(body: string): Line[] {
  const unquoted = body.replace(/^(?:> ?)+/gm, '').replaceAll('\u200b', '');
  return splitAtFences(unquoted).flatMap(({ fence, lines }) => {
    const all = fence
      ? [fence.marks + fence.info, ...lines, fence.marks]
      : lines.map((line) => line.trimEnd());
    return all.map((text) => ({ text, isCode: fence !== null }));
  });
}

/** What the bot says itself. Code can quote anything, a verdict too. */
export function wordsOf(body: string): string {
  return textOf(linesOf(body).filter(({ isCode }) => !isCode));
}

function textOf(lines: Line[]): string {
  return lines
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

export function withoutTags(text: string): string {
  return text.replace(/(`[^`]*`)|<\/?[a-z][^<>]*>/gi, '$1').trim();
}

/** A finding's text, without folded blocks (prompts, scripts, patches), comments and buttons. */
export function gistOf(lines: Line[]): Pick<Remark, 'body' | 'suggestion'> {
  const isSuggestion = ({ fence }: ReturnType<typeof splitAtFences>[number]): boolean =>
    fence?.info === 'suggestion';
  const suggestion = splitAtFences(textOf(lines)).find(isSuggestion)?.lines.join('\n') ?? null;
  let depth = 0;
  const shown = lines.filter(({ text, isCode }) => {
    const opens = !isCode && /^\s*<details\b/.test(text);
    const isShown = depth === 0 && !opens;
    depth = Math.max(depth + Number(opens) - Number(!isCode && /<\/details>$/.test(text)), 0);
    return isShown && (isCode || !/^(?:<(?:a|p|div|sup)\b|<!--.*-->$)/.test(text));
  });
  return { body: textOf(shown).replace(/\n{3,}/g, '\n\n') || textOf(lines), suggestion };
}

/** `src/a.ts:3-5`, or a path alone. */
export function placeIn(text: string): Place {
  const [, path = text, start = '0', end = start] = /^(.*):(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  return { path, startLine: Number(start), endLine: Number(end) };
}

/** Each run of lines that `isStart` opens, up to the next one or to a line that `isEnd` matches. */
export function splitAt(lines: Line[], isStart: RegExp, isEnd?: RegExp): [Line, ...Line[]][] {
  const parts: [Line, ...Line[]][] = [];
  let open: [Line, ...Line[]] | null = null;
  for (const line of lines) {
    if (!line.isCode && isStart.test(line.text)) {
      open = [line];
      parts.push(open);
    } else if (!line.isCode && isEnd?.test(line.text)) open = null;
    else open?.push(line);
  }
  return parts;
}

/** The number in a heading such as `Nitpick comments (3)`. */
export function countIn({ text }: Line): number {
  return Number(/\((\d+)\)/.exec(text)?.[1] ?? 1);
}
