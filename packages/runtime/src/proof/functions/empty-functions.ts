import { type Edit, type FoundFunction, textIn } from './found-function.ts';
import { goFunctions } from './go.ts';
import { javascriptFunctions } from './javascript.ts';
import { pythonFunctions } from './python.ts';

const LANGUAGES: [path: RegExp, find: (source: string, path: string) => FoundFunction[]][] = [
  [/\.[cm]?[jt]sx?$/, javascriptFunctions],
  [/\.py$/, pythonFunctions],
  [/\.go$/, goFunctions],
];

/** A file of source on both sides. A side that lacks it is empty. */
export interface Versions {
  path: string;
  before: string;
  after: string;
}

export function canEmpty(path: string): boolean {
  return LANGUAGES.some(([pattern]) => pattern.test(path));
}

/**
 * The new text of each file that it alters. `zeroed`: the added functions return their zero value.
 * `reverted`: the edited ones also get their old bodies back; it is empty when there are none.
 */
export function emptyFunctions(files: readonly Versions[], how: 'zeroed' | 'reverted'): Map<string, string> {
  const parsed = files.map((file) => ({ ...file, old: bodiesIn(file.before, file.path) }));
  // A function that only moved to another file is not added.
  const moved = new Set(parsed.flatMap(({ old }) => old.map(({ name, text }) => signature(name, text))));
  const texts = new Map<string, string>();
  let hasReverted = false;
  for (const { path, after, old } of parsed) {
    const edits = bodiesIn(after, path).flatMap(({ name, text, body, zeroing }): Edit[] => {
      if (moved.has(signature(name, text))) return [];
      const [earlier, ...namesakes] = old.filter((each) => each.name === name);
      if (earlier === undefined) return zeroing;
      if (how === 'zeroed' || namesakes.length > 0) return [];
      hasReverted = true;
      return [{ ...body, text: earlier.text }];
    });
    if (edits.length > 0) texts.set(path, edited(after, edits));
  }
  return how === 'zeroed' || hasReverted ? texts : new Map();
}

function bodiesIn(source: string, path: string): (FoundFunction & { text: string })[] {
  const find = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
  return (find?.(source, path) ?? []).map((found) => ({ ...found, text: textIn(source, found.body) }));
}

function signature(name: string, body: string): string {
  return `${name.split('.').at(-1)} ${body.replace(/\s+/g, '')}`;
}

/** The edits are in the order of the text, and do not overlap. */
function edited(source: string, edits: readonly Edit[]): string {
  return edits.reduceRight((rest, { from, to, text }) => rest.slice(0, from) + text + rest.slice(to), source);
}
