// CommonMark's block structure, as far as it decides what is code. Markdown libraries take quadratic
// time on some input, and this runs on every comment.
import { closesFence, fenceOn } from './fences.ts';

export interface Block {
  kind: 'fenced' | 'indented' | 'html' | 'text';
  /** The source with its line ends, so that the blocks joined are the input. */
  text: string;
  /** `text` with the marks of the quotes and lists around it turned into spaces. */
  bare: string;
}

/** A quote, or a list item with the indent of its content. */
type Container = 'quote' | number;

interface Leaf {
  kind: Block['kind'];
  /** Matches the block's last line. Null for a paragraph. */
  end: Pick<RegExp, 'test'> | null;
}

const MAX_DEPTH = 32;
const BLANK = /^ *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^ {0,3}(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?=[^ ])| |$)/;
const ITEM_THAT_ENDS_A_PARAGRAPH = /^ {0,3}(?:[-+*]|1[.)]) +[^ ]/;
const RULE = /^ {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,})$/;
const HEADING = /^ {0,3}#{1,6}(?: |$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;
const LONE_TAG =
  /^ {0,3}<\/?[a-z][a-z\d-]*(?: +[a-z_:][\w.:-]*(?: *= *(?:"[^"]*"|'[^']*'|[^ "'=<>`]+))?)* *\/?> *$/i;
const HTML_BLOCKS: [start: RegExp, end: RegExp][] = [
  [/^ {0,3}<(?:pre|script|style|textarea)(?:[ >]|$)/i, /<\/(?:pre|script|style|textarea)>/i],
  [/^ {0,3}<!--/, /-->/],
  [/^ {0,3}<\?/, /\?>/],
  [/^ {0,3}<!\[CDATA\[/, /\]\]>/],
  [/^ {0,3}<![a-z]/i, />/],
  [
    /^ {0,3}<\/?(?:address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|section|source|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul)(?:[ >]|\/>|$)/i,
    BLANK,
  ],
];

export function splitBlocks(markdown: string): Block[] {
  const blocks: Block[] = [];
  let containers: Container[] = [];
  let leaf: Leaf | null = null;
  let isInEmptyItem = false;

  for (const line of markdown.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []) {
    const content = expandTabs(line.replace(/\r?\n?$/, ''));
    const { depth, rest: inner } = enter(containers, content);
    const isInside = depth === containers.length;
    const last = blocks.at(-1);

    if (last && leaf?.end && isInside) {
      append(last, line, content.slice(0, content.length - inner.length));
      if (leaf.end.test(inner)) leaf = null;
      continue;
    }
    const isInParagraph: boolean = leaf?.kind === 'text';
    const { opened, rest } = open(inner, MAX_DEPTH - depth, isInParagraph && isInside);
    const marks = content.slice(0, content.length - rest.length);
    const canContinue: boolean = isInParagraph && opened.length === 0;
    const isUnderline: boolean = canContinue && isInside && UNDERLINE.test(rest);
    const start: BlockStart = isUnderline ? ONE_LINE : startOf(rest, canContinue);

    if (last && canContinue && start.leaf?.kind === 'text') {
      append(last, line, marks);
      continue;
    }
    // An item that has nothing in it yet ends at a blank line.
    const endsItem = isInEmptyItem && isInside && BLANK.test(inner);
    containers = [...containers.slice(0, endsItem ? -1 : depth), ...opened];
    isInEmptyItem = typeof opened.at(-1) === 'number' && BLANK.test(rest);
    leaf = start.leaf;
    const block: Block = { kind: start.kind, text: '', bare: '' };
    append(block, line, marks);
    blocks.push(block);
  }
  return blocks;
}

interface BlockStart {
  kind: Block['kind'];
  /** Null when the block ends with its first line. */
  leaf: Leaf | null;
}

const ONE_LINE: BlockStart = { kind: 'text', leaf: null };
const PARAGRAPH: BlockStart = { kind: 'text', leaf: { kind: 'text', end: null } };

function startOf(line: string, isInParagraph: boolean): BlockStart {
  if (BLANK.test(line) || HEADING.test(line) || RULE.test(line)) return ONE_LINE;
  if (line.startsWith('    ')) return isInParagraph ? PARAGRAPH : { kind: 'indented', leaf: null };
  const fence = fenceOn(line);
  if (fence) {
    const end = { test: (later: string): boolean => closesFence({ ...fence, indent: 0 }, later) };
    return { kind: 'fenced', leaf: { kind: 'fenced', end } };
  }
  const isLoneTag = !isInParagraph && LONE_TAG.test(line);
  const end = HTML_BLOCKS.find(([start]) => start.test(line))?.[1] ?? (isLoneTag ? BLANK : null);
  if (!end) return PARAGRAPH;
  return { kind: 'html', leaf: end.test(line) ? null : { kind: 'html', end } };
}

/** How many of the open containers the line continues, and what is left of it inside them. */
function enter(containers: Container[], line: string): { depth: number; rest: string } {
  let rest = line;
  let depth = 0;
  for (const container of containers) {
    if (container === 'quote') {
      if (!QUOTE.test(rest)) break;
      rest = rest.replace(QUOTE, '');
    } else {
      if (!BLANK.test(rest.slice(0, container))) break;
      rest = rest.slice(container);
    }
    depth++;
  }
  return { depth, rest };
}

function open(line: string, room: number, isInParagraph: boolean): { opened: Container[]; rest: string } {
  const opened: Container[] = [];
  let rest = line;
  while (opened.length < room) {
    const quote = QUOTE.exec(rest)?.[0];
    const mayBeItem = !isInParagraph || opened.length > 0 || ITEM_THAT_ENDS_A_PARAGRAPH.test(rest);
    const mark = quote ?? (mayBeItem && !RULE.test(rest) ? ITEM.exec(rest)?.[0] : undefined);
    if (mark === undefined) break;
    opened.push(quote ? 'quote' : Math.max(mark.length, mark.trimEnd().length + 1));
    rest = rest.slice(mark.length);
  }
  return { opened, rest };
}

function append(block: Block, line: string, marks: string): void {
  let left = marks.replaceAll(' ', '').length;
  block.text += line;
  block.bare += left === 0 ? line : line.replace(/\S/g, (character) => (left-- > 0 ? ' ' : character));
}

function expandTabs(line: string): string {
  let added = 0;
  return line.replace(/\t/g, (_tab, offset: number) => {
    const width = 4 - ((offset + added) % 4);
    added += width - 1;
    return ' '.repeat(width);
  });
}
