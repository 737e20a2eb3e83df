// The quotes, comments and commas that people type around a value.

const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’' };

/** Calls `visit` for each character outside quotes, until it returns true; gives that index, else -1. */
function findUnquoted(text: string, visit: (character: string, index: number) => boolean): number {
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    const quote = CLOSING_QUOTES[character];
    const isApostrophe = character === "'" && /[a-z]'[a-z]/i.test(text.slice(index - 1, index + 2));
    const end = quote && !isApostrophe ? closingIndex(text, quote, index + 1) : -1;
    if (character === '\\') index++;
    else if (end !== -1) index = end;
    else if (visit(character, index)) return index;
  }
  return -1;
}

function closingIndex(text: string, quote: string, from: number): number {
  let index = text.indexOf(quote, from);
  while (quote === '"' && text[index - 1] === '\\') index = text.indexOf(quote, index + 1);
  return index;
}

export function withoutComment(value: string): string {
  const start = findUnquoted(
    value,
    (character, index) =>
      (character === '#' && /^\s?$/.test(value.charAt(index - 1))) || value.startsWith('<!--', index),
  );
  return (start === -1 ? value : value.slice(0, start)).trim();
}

/** Without one surrounding pair of quotes. `"a" && "b"` has two pairs, and keeps them. */
export function unquote(value: string): string {
  const bold = /^\*\*([^*/]+)\*\*$/.exec(value)?.[1];
  if (bold) return unquote(bold);
  const quote = CLOSING_QUOTES[value.charAt(0)];
  if (!quote || value.length < 2 || !value.endsWith(quote)) return value;
  const inner = value.slice(1, -1);
  const first = closingIndex(inner, quote, 0);
  const closesEarly = first > 0 && /^\S.[\s,;]$/.test(inner.slice(first - 1, first + 2));
  return closesEarly ? value : inner.trim();
}

/** Null when a bracket is left open. A comma in quotes or parentheses belongs to its item. */
export function splitList(value: string): string[] | null {
  // As in protocol 0.2, `"a, b"` is a list of two.
  const bare = unquote(value);
  if (bare.startsWith('[') && !bare.includes(']')) return null;
  const text = /^\[.*\]$/.test(bare) ? bare.slice(1, -1) : bare;
  const items: string[] = [];
  let start = 0;
  let depth = 0;
  findUnquoted(text, (character, index) => {
    if (character === '(') depth++;
    if (character === ')') depth--;
    if ((character === ',' || character === ';') && depth <= 0) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
    return false;
  });
  return [...items, text.slice(start)].map((item) => unquote(item.trim())).filter(Boolean);
}
