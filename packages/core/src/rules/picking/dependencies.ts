import { proseOf } from '../text/prose.ts';

const PHRASE = /(?<![\p{L}\d])depends[ \t-]+on(?![\p{L}\d])/giu;
const REFERENCE =
  /(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|https?:\/\/[^\s/]{1,200}\/([\w.-]{1,100}\/[\w.-]{1,100})\/(?:issues|pull)\/)(\d{1,9})(?!\w)(?:\]\([^\s()]{0,400}\))?/y;
const FILLER = /(?:[ \t\u00a0,&*_:[]|and\b|issues?\b|prs?\b)*/iy;
const BULLET = /^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\])?/;

/**
 * The issues of `repo` that a body says it depends on: `Depends on #1, #2 and #3`, or `Depends on:` above
 * a list whose items start with them.
 */
export function dependenciesOf(body: string, repo: string): number[] {
  if (!/depends/i.test(body)) return [];
  const numbers = new Set<number>();
  let list: 'none' | 'expected' | 'open' = 'none';
  // Under `- Depends on:`, only the items that are indented further belong to it.
  let parentIndent = -1;

  /** Reads a run of references, and says whether it reached the end of the line. */
  function readRun(line: string, start: number): boolean {
    let position = start;
    for (;;) {
      FILLER.lastIndex = position;
      position += FILLER.exec(line)?.[0].length ?? 0;
      REFERENCE.lastIndex = position;
      const [text, short, linked, number] = REFERENCE.exec(line) ?? [];
      if (text === undefined) return position === line.length;
      if ((short ?? linked ?? repo).toLowerCase() === repo.toLowerCase()) numbers.add(Number(number));
      position += text.length;
    }
  }

  for (const line of proseOf(body).split(/\r\n?|\n/)) {
    if (line.trim() === '') continue;
    const bullet = BULLET.exec(line)?.[0];
    const indent = line.search(/\S/);
    if (indent <= parentIndent) list = 'none';
    if (list === 'expected' || (list === 'open' && (bullet || /^#\d/.test(line)))) {
      readRun(line, bullet?.length ?? 0);
      list = bullet || /^#\d/.test(line) ? 'open' : 'none';
    } else if (indent === 0) list = 'none';

    for (const phrase of line.matchAll(PHRASE)) {
      const start = phrase.index + phrase[0].length;
      if (!readRun(line, start) || /\d/.test(line.slice(start))) continue;
      list = 'expected';
      parentIndent = bullet ? indent : -1;
    }
  }
  return [...numbers];
}
