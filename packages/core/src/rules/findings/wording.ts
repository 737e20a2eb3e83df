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

/** The same for one text, whatever its spacing and line ends. */
export function claimOf(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** The stems of the words that say what a text is about, each once. */
export function tellingWords(text: string): string[] {
  const spaced = text.slice(0, MAX_COMPARED_LENGTH).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  const words = (spaced.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => !FILLER.has(word));
  return [...new Set(words.map((word) => word.replace(/s$/, '').slice(0, STEM_LENGTH)))];
}

/** The share of the shorter text's words that the other has too. Too few words to tell is a doubt: alike. */
export function likeness(sharedWords: number, fewestWords: number): number {
  const share = sharedWords / Math.max(fewestWords, 1);
  return fewestWords < FEWEST_TELLING_WORDS ? Math.max(share, LEAST_LIKENESS) : share;
}
