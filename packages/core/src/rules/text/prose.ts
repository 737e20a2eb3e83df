import { splitSpans } from './spans.ts';

/** Markdown without its code and HTML comments: the part in which a keyword means something. */
export function proseOf(markdown: string): string {
  if (!/[`~<\t]| {4}/.test(markdown)) return markdown;
  return splitSpans(markdown)
    .map(({ kind, text }) => {
      if (kind !== 'code' && kind !== 'fenced' && kind !== 'comment') return text;
      return text.endsWith('\n') ? ' \n' : ' ';
    })
    .join('');
}
