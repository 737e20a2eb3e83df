import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface Link {
  path: string;
  target: string;
}

export interface Resolved {
  /** With no link in it. */
  path: string;
  isFolder: boolean;
  /** Those that lead there. */
  links: Link[];
}

const MAX_LINKS = 40;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

/** Like `realpath`, but it also tells the way. Null when nothing is there, or we may not look. */
export function resolveLinks(path: string): Resolved | null {
  const links: Link[] = [];
  const rest = resolve(path).split('/').filter(Boolean);
  let reached = '/';
  let isFolder = true;
  try {
    for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
      const next = join(reached, name);
      const stats = lstatSync(next, { throwIfNoEntry: false });
      if (stats === undefined || links.length > MAX_LINKS) return null;
      if (stats.isSymbolicLink()) {
        const target = readlinkSync(next);
        links.push({ path: next, target });
        rest.unshift(...target.split('/').filter(Boolean));
        reached = target.startsWith('/') ? '/' : dirname(next);
      } else {
        reached = next;
        isFolder = stats.isDirectory();
      }
    }
  } catch {
    return null;
  }
  return { path: reached, isFolder, links };
}
