import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';

/** Where all that we keep for one checkout lives. */
export function cloneFolder(home: string, checkoutRoot: string): string {
  const name = basename(checkoutRoot)
    .replace(/[^\w-]/g, '-')
    .slice(0, 40);
  return resolve(home, 'clones', `${name}-${shortHash(checkoutRoot)}`);
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 10);
}
