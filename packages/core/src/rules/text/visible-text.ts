import { decodeHTMLStrict } from 'entities/decode';
import { withoutInvisible } from './characters.ts';
import { type Span, splitSpans } from './spans.ts';

/** These can spell out a whole hidden message, and no code needs them. */
const SMUGGLED = /[\u{e0000}-\u{e0fff}]/gu;
const HIDING_ATTRIBUTE =
  /\s(?:aria-)?hidden(?![\w-]|=["']?false)|display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])/i;
const UNSHOWN_ELEMENTS = new Set(['script', 'style', 'template', 'noscript', 'title', 'svg', 'math', 'rp']);
const EMPTY_ELEMENTS = new Set(['img', 'br', 'hr', 'input', 'source', 'meta', 'link', 'wbr']);

/** Markdown without what a reader of the rendered page cannot see. Code stays as it is. */
export function visibleText(markdown: string): string {
  const decoded = withoutHidden(markdown.replace(/\r\n?/g, '\n'), (text) =>
    withoutInvisible(decodeHTMLStrict(text)),
  );
  // Entities and invisible characters can spell markup that the first pass did not see as such.
  return withoutHidden(decoded, (text) => text).replace(SMUGGLED, '');
}

function withoutHidden(markdown: string, clean: (text: string) => string): string {
  const spans = withoutHiddenElements(splitSpans(markdown));
  const shown = withoutUnusedDefinitions(withoutAltText(spans));
  return shown.map((span) => textOf(span, clean)).join('');
}

function textOf({ kind, text, address, label }: Span, clean: (text: string) => string): string {
  if (kind === 'code') return text;
  // Only the first word after an opening fence means anything, and none of it is shown.
  if (kind === 'fenced') return text.replace(/(`{3,}|~{3,})[ \t]*([\w+#.-]{0,20}).*/, '$1$2');
  if (kind === 'comment') return '';
  if (kind === 'tag') return clean(bareTag(text));
  if (kind === 'target') return clean(`](${shownAddress(address)})`);
  if (kind === 'definition' && address) return clean(`[${label}]: ${shownAddress(address)}\n`);
  return clean(text);
}

function shownAddress(address = ''): string {
  return /\s/.test(address) ? '' : address;
}

/** A one-word tag stays, because `List<string>` and `<file>` are more often meant than hidden. */
function bareTag(tag: string): string {
  const { name, isClosing } = readTag(tag);
  if (!/^[a-z\d]{1,20}$/i.test(name)) return '';
  const link = /\s((?:href|src)=(?:"[^\s"]*"|'[^\s']*'))/i.exec(tag)?.[1];
  const isLinked = link !== undefined && /^(?:a|img|video)$/i.test(name);
  return `<${isClosing ? '/' : ''}${name}${isLinked ? ` ${link}` : ''}>`;
}

function readTag(tag: string): { name: string; isClosing: boolean } {
  return { name: /^<\/?([^\s/>]*)/.exec(tag)?.[1] ?? '', isClosing: tag.startsWith('</') };
}

function withoutHiddenElements(spans: Span[]): Span[] {
  const tags = spans.map(({ kind, text }) => (kind === 'tag' ? readTag(text.toLowerCase()) : null));
  const lastClosing = new Map(tags.flatMap((tag, index) => (tag?.isClosing ? [[tag.name, index]] : [])));
  let hidden = '';
  let depth = 0;
  return spans.filter(({ text }, index) => {
    const tag = tags[index];
    if (depth > 0) {
      if (tag?.name === hidden) depth += tag.isClosing ? -1 : 1;
      return false;
    }
    if (!tag || tag.isClosing) return true;
    // Without its end tag, `<script>` is only a mention of one.
    const isUnshown = UNSHOWN_ELEMENTS.has(tag.name) && (lastClosing.get(tag.name) ?? -1) > index;
    if (!isUnshown && !hasHidingAttribute(text)) return true;
    hidden = tag.name;
    depth = EMPTY_ELEMENTS.has(tag.name) ? 0 : 1;
    return false;
  });
}

function hasHidingAttribute(tag: string): boolean {
  const withoutWording = tag.replace(/(?<!style=|hidden=)(?<==)(?:"[^"]*"|'[^']*')/gi, '""');
  return HIDING_ATTRIBUTE.test(decodeHTMLStrict(withoutWording));
}

function withoutAltText(spans: Span[]): Span[] {
  const defined = new Set(spans.flatMap(({ label }) => (label ? [labelKey(label)] : [])));
  const kept: Span[] = [];
  const openers: number[] = [];
  for (const [index, span] of spans.entries()) {
    if (span.kind === 'bracket' && span.text !== ']') openers.push(kept.length);
    else if (span.kind === 'bracket' || span.kind === 'target') {
      const opener = openers.pop();
      if (opener !== undefined && kept[opener]?.text === '![') {
        const isDefined = defined.has(labelKey(kept[opener + 1]?.text ?? ''));
        const isImage = span.kind === 'target' || spans[index + 1]?.text === '[' || isDefined;
        if (isImage) kept.length = opener + 1;
      }
    }
    kept.push(span);
  }
  return kept;
}

function withoutUnusedDefinitions(spans: Span[]): Span[] {
  const body = spans.filter(({ kind }) => kind === 'text' || kind === 'bracket');
  const references = body
    .map(({ text }) => text)
    .join('')
    .matchAll(/\[([^[\]]+)\]/g);
  const unclaimed = new Set([...references].map(([, label = '']) => labelKey(label)));
  let isInUnusedFootnote = false;
  return spans.filter(({ kind, text, label = '' }, index) => {
    if (kind === 'definition') {
      // Only the first definition of a label counts.
      const isUsed = unclaimed.delete(labelKey(label));
      isInUnusedFootnote = !isUsed && label.startsWith('^');
      return isUsed;
    }
    if (text.trim() === '' && spans[index - 1]?.text.endsWith('\n')) isInUnusedFootnote = false;
    return !isInUnusedFootnote;
  });
}

function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase();
}
