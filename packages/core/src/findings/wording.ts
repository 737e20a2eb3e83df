/** Words that any two findings may share without being about the same thing. */
const FILLER = new Set(
  `the and for are but not you this that these those with without when while where which what from into
  onto than then them they there their here has have had was were been being will would can could may might
  should must does did its also only any all each every some such more because before after instead consider
  use used uses using code line lines function issue`.split(/\s+/),
);

/** What a finding is about shows in its opening; the limit bounds the cost of a comparison. */
const MAX_COMPARED_LENGTH = 2000;
const FEWEST_TELLING_WORDS = 3;
const STEM_LENGTH = 5;

/** Two texts that share less of their words than this describe different issues. */
export const LEAST_LIKENESS = 0.2;

/** The same text, whatever its spacing and line ends. */
export function isSameText(left: string, right: string): boolean {
  return left === right || left.trim().split(/\s+/).join(' ') === right.trim().split(/\s+/).join(' ');
}

/** Gives each word stem a number, so that comparing two texts compares no strings. */
export function createVocabulary(): (text: string) => number[] {
  const numbers = new Map<string, number>();
  return (text) => {
    const spaced = text.slice(0, MAX_COMPARED_LENGTH).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
    const stems = new Set<number>();
    for (const word of spaced.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []) {
      if (FILLER.has(word)) continue;
      const stem = word.replace(/s$/, '').slice(0, STEM_LENGTH);
      const number = numbers.get(stem) ?? numbers.size;
      numbers.set(stem, number);
      stems.add(number);
    }
    return [...stems].sort((left, right) => left - right);
  };
}

/** The share of the shorter text's words that the other has too. Too few words to tell is a doubt: alike. */
export function likeness(left: number[], right: number[]): number {
  let shared = 0;
  let position = 0;
  for (const word of left) {
    while ((right[position] ?? word) < word) position += 1;
    if (right[position] === word) shared += 1;
  }
  const fewest = Math.min(left.length, right.length);
  const share = shared / Math.max(fewest, 1);
  return fewest < FEWEST_TELLING_WORDS ? Math.max(share, LEAST_LIKENESS) : share;
}
