import { type Json, UsageError } from '@agent-loop/core/internal';
import {
  createScanner,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';

const MAX_LENGTH = 1_000_000;
const OPTIONS = { allowTrailingComma: true };

/** The parser takes a byte order mark for an error. A space keeps every offset. */
function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, ' ');
}

/** JSON with comments and trailing commas. Throws a `UsageError` that names the line. */
export function settingsTree(text: string): Node {
  if (text.length > MAX_LENGTH) throw new UsageError('it is over the limit of 1 MB');
  const errors: ParseError[] = [];
  const root = parseTree(withoutMark(text), errors, OPTIONS);
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new UsageError(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (root?.type !== 'object') throw new UsageError('it does not hold a JSON object');
  return root;
}

export function parseSettings(text: string): unknown {
  settingsTree(text);
  return valueAt(text, { offset: 0, length: text.length });
}

export function valueAt(text: string, { offset, length }: Pick<Node, 'offset' | 'length'>): unknown {
  return parse(withoutMark(text).slice(offset, offset + length), [], OPTIONS);
}

/** Of a repeated key the last counts, as it does for the tools. */
export function propertyOf(object: Node, key: string): Node | undefined {
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/**
 * Adds a last member to an object or a list. The parser's own `modify` would reformat the neighbours, and
 * move a comment from the end of the user's last line to the end of ours.
 */
export function appendMember(text: string, container: Node, value: Json, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', container.offset) + 1))?.[0] ?? '';
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const member = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', newline + margin + unit);

  const last = container.children?.at(-1);
  const start = last ? last.offset + last.length : container.offset + 1;
  const close = container.offset + container.length - 1;
  const gap = text.slice(start, close);
  const hasTrailingComma = stripComments(gap).includes(',');
  const body = hasTrailingComma
    ? `${gap.trimEnd()}${member},`
    : `${last ? ',' : ''}${gap.trimEnd()}${member}`;
  return `${text.slice(0, start)}${body}${newline}${margin}${text.slice(close)}`;
}

/** Takes an item and its comma out of a list. Comments stay. */
export function removeItem(text: string, list: Node, item: Node): string {
  const items = list.children ?? [];
  const previous = items[items.indexOf(item) - 1];
  const end = item.offset + item.length;
  const next = items[items.indexOf(item) + 1]?.offset ?? list.offset + list.length - 1;
  const comma =
    commaBetween(text, end, next) ??
    (previous && commaBetween(text, previous.offset + previous.length, item.offset));
  const spaced = comma === undefined ? text : `${text.slice(0, comma)}${text.slice(comma + 1)}`;
  const shift = comma !== undefined && comma < item.offset ? 1 : 0;
  const before = spaced.slice(0, item.offset - shift);
  const after = spaced.slice(end - shift);
  return /^\r?\n/.test(after) ? before.trimEnd() + after : before + after;
}

function commaBetween(text: string, from: number, to: number): number | undefined {
  const scanner = createScanner(text.slice(from, to), true);
  scanner.scan();
  const at = from + scanner.getTokenOffset();
  return at < to && text[at] === ',' ? at : undefined;
}
