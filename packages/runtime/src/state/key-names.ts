import { createHash } from 'node:crypto';

const MAX_NAME_LENGTH = 180;
const EMPTY = '_';

/**
 * A file name for one part of a key. It has no capital, dot or character beyond ASCII, so no file system
 * folds two names into one. `Acme/app` becomes `_41_cme_2f_app`.
 */
export function nameOfPart(part: string): string {
  const name = part.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
  if (name.length <= MAX_NAME_LENGTH) return name || EMPTY;
  return `${name.slice(0, 60)}+${createHash('sha256').update(name).digest('hex')}`;
}

/** Null for a name that was shortened. */
export function partOfName(name: string): string | null {
  if (name.includes('+')) return null;
  if (name === EMPTY) return '';
  return name.replace(/_([0-9a-f]+)_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
