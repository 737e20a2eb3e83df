import { resolvePath } from '../paths.ts';

/** Stands, inside a word, for text that is known only once the line runs. No real argument can hold it. */
export const UNKNOWN = '\0';

/** Starts the word for `<(…)`. The rest of the word is what that pipe holds. */
export const PIPE = `${UNKNOWN}pipe:`;

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** Where a command runs. */
export interface Location {
  /** The last folder that is known. */
  folder: string;
  /** True after a move to a folder that the line does not spell out. */
  isLost: boolean;
}

export function moveTo(from: Location, path: string): Location {
  if (!isKnown(path)) return { ...from, isLost: true };
  return { folder: resolvePath(from.folder, path), isLost: from.isLost && !path.startsWith('/') };
}

/** One program that a line would start, with quotes, wrappers and nested shells taken off. */
export interface Invocation {
  program: string;
  args: string[];
  location: Location;
  variables: ReadonlyMap<string, string>;
  stdin: string;
  /** Files that the line has written by now, by absolute path. */
  written: ReadonlyMap<string, string>;
  /** The blocks around it that may or may not run, outermost first. */
  blocks: readonly number[];
}

/** Whether `earlier` has run whenever `later` does. */
export function surelyPrecedes(earlier: Invocation, later: Invocation): boolean {
  return earlier.blocks.every((block, depth) => later.blocks[depth] === block);
}
