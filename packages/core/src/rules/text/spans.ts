import { type Block, splitBlocks } from './blocks.ts';
import { codeSpanFinder } from './code-spans.ts';

/** A stretch of Markdown. The spans of a document, joined, are the document. */
export interface Span {
  /** A `target` is the `](address "title")` that ends a link; a `definition` is `[label]: address "title"`. */
  kind: 'text' | 'code' | 'fenced' | 'comment' | 'tag' | 'bracket' | 'target' | 'definition';
  text: string;
  /** Of a target or a definition. */
  address?: string;
  /** Of a definition. */
  label?: string;
}

const TITLE = String.raw`(?:"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\((?:\\[^]|[^()\\])*\))`;
const ADDRESS = String.raw`<[^<>\n]*>|(?:\\\S|[^\s()\\]|\([^\s()]*\))+`;
const TARGET = new RegExp(String.raw`\]\(\s*(?:(${ADDRESS})(?:\s+${TITLE})?\s*)?\)`, 'y');
const DEFINITION = new RegExp(
  String.raw`[ \t]*\[((?:\\[^]|[^[\]\\]){1,999})\]:\s*(<[^<>\n]*>|\S+)(?:\s+${TITLE})?[ \t]*(?:\r?\n|$)`,
  'y',
);
const FOOTNOTE = /^[ \t]*\[(\^[^\s[\]]+)\]:/;
const ATTRIBUTE = String.raw`\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>\x60]+))?`;
// Past 32 attributes the rest is taken unread, so that a failed match is never a long one.
const TAG = new RegExp(
  String.raw`<\/?[a-z][a-z\d-]*(?:(?:${ATTRIBUTE}){32}[^>]*>?|(?:${ATTRIBUTE}){0,31}\s*\/?>)`,
  'iy',
);
/** In an HTML block the browser decides, and it takes anything up to the next `>`. */
const BROWSER_TAG = /<\/?[a-z](?:[^>"']+|"[^"]*"|'[^']*'|["'])*>?/iy;
const AUTOLINK = /<[a-z][a-z\d+.-]{1,31}:[^\s<>]*>|<\w[^\s<>@]*@[a-z\d.-]+>/iy;
const TABLE_RULE = /^[ \t]*(?=[^\n]*\|)[|:-][-|: \t]*\r?$/m;

export function splitSpans(markdown: string): Span[] {
  return splitBlocks(markdown).flatMap((block): Span[] => {
    if (block.kind === 'fenced') return [{ kind: 'fenced', text: block.text }];
    if (block.kind === 'indented') return [{ kind: 'code', text: block.text }];
    return spansOf(block);
  });
}

interface Match extends Omit<Span, 'text'> {
  end: number;
}

function spansOf(block: Block): Span[] {
  const spans: Span[] = [];
  let done = 0;
  function take(start: number, { end, ...span }: Match): void {
    if (start > done) spans.push({ kind: 'text', text: block.text.slice(done, start) });
    if (end > start) spans.push({ ...span, text: block.text.slice(start, end) });
    done = end;
  }

  if (block.kind === 'text') {
    for (let found = definitionAt(block.bare, 0); found; found = definitionAt(block.bare, done)) {
      take(done, found);
    }
  }
  const matchAt = matcherFor(block);
  const openers = block.kind === 'html' ? /</g : /\\.|`+|<|!?\[|\]/g;
  openers.lastIndex = done;
  for (let opener = openers.exec(block.bare); opener; opener = openers.exec(block.bare)) {
    const match = matchAt(opener[0], opener.index);
    if (!match) continue;
    take(opener.index, match);
    openers.lastIndex = match.end;
  }
  take(block.text.length, { kind: 'text', end: block.text.length });
  return spans;
}

function definitionAt(text: string, start: number): Match | null {
  const footnote = start === 0 ? FOOTNOTE.exec(text) : null;
  if (footnote) return { kind: 'definition', end: footnote[0].length, label: footnote[1] };
  const found = stickyMatch(DEFINITION, text, start);
  return found && { kind: 'definition', end: start + found[0].length, label: found[1], address: found[2] };
}

function matcherFor({ kind, bare }: Block): (opener: string, start: number) => Match | null {
  const codeEnd = codeSpanFinder(bare);
  const next = forwardSearch(bare);
  const isTable = bare.includes('|') && TABLE_RULE.test(bare);

  function code(start: number, length: number): Match | null {
    const end = codeEnd(start + length, length);
    if (end === null) return null;
    // A table is cut into cells before its code spans are read.
    const cellEnd = isTable ? next(CELL_END, start) : null;
    return cellEnd !== null && cellEnd < end ? null : { kind: 'code', end };
  }

  function html(start: number): Match | null {
    const link = kind === 'text' ? stickyMatch(AUTOLINK, bare, start) : null;
    if (link) return { kind: 'text', end: start + link[0].length };
    const closer = HIDDEN_MARKUP.find(([opener]) => stickyMatch(opener, bare, start))?.[1];
    if (closer) {
      const end = next(closer, start + 2) ?? (kind === 'html' ? bare.length : null);
      return end === null ? null : { kind: 'comment', end };
    }
    const tag = stickyMatch(kind === 'html' ? BROWSER_TAG : TAG, bare, start);
    return tag && { kind: 'tag', end: start + tag[0].length };
  }

  return (opener, start) => {
    if (opener.startsWith('\\')) return null;
    if (opener.startsWith('`')) return code(start, opener.length);
    if (opener === '<') return html(start);
    const target = opener === ']' ? stickyMatch(TARGET, bare, start) : null;
    if (target) return { kind: 'target', end: start + target[0].length, address: target[1] ?? '' };
    return { kind: 'bracket', end: start + opener.length };
  };
}

const CELL_END = /(?<!\\)\||\n/g;
const HIDDEN_MARKUP: [opener: RegExp, closer: RegExp][] = [
  [/<!--/y, /-->/g],
  [/<\?/y, /\?>/g],
  [/<!\[CDATA\[/y, /\]\]>/g],
  [/<![a-z]/iy, />/g],
];

/** Where the next match ends. It remembers, so that many openers without a closer cost one search. */
function forwardSearch(text: string): (pattern: RegExp, from: number) => number | null {
  const known = new Map<RegExp, RegExpExecArray | null>();
  return (pattern, from) => {
    let found = known.get(pattern);
    if (found === undefined || (found !== null && found.index < from)) {
      found = stickyMatch(pattern, text, from);
      known.set(pattern, found);
    }
    return found && found.index + found[0].length;
  };
}

function stickyMatch(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}
