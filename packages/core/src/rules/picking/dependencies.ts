import { proseOf } from '../text/prose.ts';

const PHRASE =
  /(?<![\p{L}\d])(?:depend(?:s|ent|ing)?[ \t-]+(?:up)?on|blocked[ \t-]+(?:by|on)|requires|wait(?:s|ing)[ \t]+(?:for|on))(?![\p{L}\d])/giu;
/** These are everyday words too, so they count only as a heading or a label. */
const LABEL =
  /^[\s#*_+|-]*(?:dependenc(?:y|ies)|pre-?requisites?|blockers?|needs)[*_ \t]*(?:[:|]|\(optional\)|$)/gi;
const DENIAL = /(?:\bnot|n['’]t|\bno longer|\bnever|\bnothing)[ \t*_]+$/i;
const REFERENCE =
  /(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|GH-|(?:[^[\]\n]{1,200}\]\()??https?:\/\/[^\s/]{1,200}\/([\w.-]{1,100}\/[\w.-]{1,100})\/(?:issues|pulls?)\/)(\d{1,9})(?!\w)(?:\]\([^\s()]{0,400}\)|[)>])?(?:[ \t]*\([^()#\n]{0,200}\))?/iy;
const FILLER = /(?:[ \t\u00a0,&*_:[(<|?—–-]|(?:and|both|issues?|prs?|pull requests?|optional)\b\)?)*/iy;
const BULLET = /^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\])?/;
const HEADING = /^ {0,3}#{1,6}[ \t]/;
const STRUCK_OUT = /~~[^~\n]{1,500}~~/g;

/**
 * The issues of `repo` that a body says it waits for: `Depends on #1, #2 and #3` in a sentence, or
 * `Blocked by` above lines that start with them, as in a list or an issue form.
 */
export function dependenciesOf(body: string, repo: string): number[] {
  if (!/depend|block|requi|wait|needs/i.test(body)) return [];
  const numbers = new Set<number>();
  let list: 'none' | 'expected' | 'open' = 'none';
  // Under `- Depends on:`, only the items that are indented further belong to it.
  let parentIndent = -1;

  function readRun(line: string, start: number): { count: number; endsLine: boolean } {
    for (let position = start, count = 0; ; count++) {
      FILLER.lastIndex = position;
      position += FILLER.exec(line)?.[0].length ?? 0;
      REFERENCE.lastIndex = position;
      const [text, short, linked, number] = REFERENCE.exec(line) ?? [];
      if (text === undefined) return { count, endsLine: position === line.length };
      if ((short ?? linked ?? repo).toLowerCase() === repo.toLowerCase()) numbers.add(Number(number));
      position += text.length;
    }
  }

  const prose = proseOf(body).replace(STRUCK_OUT, '');
  for (const line of prose.split(/\r\n?|\n/)) {
    if (line.trim() === '') continue;
    const bullet = BULLET.exec(line)?.[0];
    const indent = line.search(/\S/);
    if (indent <= parentIndent) list = 'none';
    if (list === 'expected' || (list === 'open' && (bullet || indent === 0))) {
      const { count } = readRun(line, bullet?.length ?? 0);
      list = bullet || count > 0 ? 'open' : 'none';
    }

    for (const phrase of [...line.matchAll(PHRASE), ...line.matchAll(LABEL)]) {
      if (DENIAL.test(line.slice(Math.max(phrase.index - 20, 0), phrase.index))) continue;
      const { count, endsLine } = readRun(line, phrase.index + phrase[0].length);
      const goesOn =
        count === 0 ? endsLine || HEADING.test(line) : endsLine && /(?:,|&|\band)$/.test(line.trimEnd());
      if (!goesOn) continue;
      list = 'expected';
      parentIndent = bullet ? indent : -1;
    }
  }
  return [...numbers];
}
