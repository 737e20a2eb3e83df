interface Option {
  /** With its dashes. */
  name: string;
  value: string;
}

export interface Arguments {
  options: Option[];
  operands: string[];
}

/**
 * Reads words as getopt does: `-sX PUT`, `-XPUT`, `--method=PUT`, `--`. `valued` lists the options that take
 * a value, with spaces between. With `leading`, options end at the first operand.
 */
export function readArguments(words: string[], valued: string, scope: 'all' | 'leading' = 'all'): Arguments {
  const takesValue = new Set(valued.split(' '));
  const options: Option[] = [];
  const operands: string[] = [];
  let index = 0;
  const next = (): string => words[index++] ?? '';

  while (index < words.length) {
    const word = next();
    if (word === '--') break;
    if (word.startsWith('--')) {
      const [name, value] = splitAt(word, '=');
      options.push({ name, value: value ?? (takesValue.has(name) ? next() : '') });
    } else if (word.startsWith('-') && word !== '-') {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        const hasValue = takesValue.has(name);
        options.push({ name, value: hasValue ? word.slice(at + 1).replace(/^=/, '') || next() : '' });
        if (hasValue) break;
      }
    } else {
      operands.push(word);
      if (scope === 'leading') break;
    }
  }
  return { options, operands: operands.concat(words.slice(index)) };
}

export function valuesOf({ options }: Arguments, names: string): string[] {
  const wanted = names.split(' ');
  return options.filter(({ name }) => wanted.includes(name)).map(({ value }) => value);
}

export function hasOption(args: Arguments, names: string): boolean {
  return valuesOf(args, names).length > 0;
}

/** The text before the first separator, and the text after it if there is one. */
export function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}
