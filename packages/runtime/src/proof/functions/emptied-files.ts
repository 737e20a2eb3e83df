import type { ChangedFile, TreeEntry } from '@agent-loop/core/internal';
import type { Clone } from '../../workspace/clone.ts';
import { textOf, withText } from '../trees.ts';
import { canEmpty, emptyFunctions, type Versions } from './empty-functions.ts';

/** A larger file is generated, and would take seconds to parse. */
const MAX_CHARACTERS = 1_000_000;

/** The change's files of source that `emptyFunctions` alters, as entries for a tree. */
export async function emptiedFiles(
  clone: Clone,
  files: readonly ChangedFile[],
  how: 'zeroed' | 'reverted',
): Promise<TreeEntry[]> {
  const sources = files.filter(({ kind, path }) => kind === 'source' && canEmpty(path));
  const versions: Versions[] = [];
  for (const file of sources) {
    const [before, after] = await Promise.all(
      [file.before, file.after].map((entry) => (entry ? textOf(clone, entry) : '')),
    );
    if (typeof before !== 'string' || typeof after !== 'string' || after.length > MAX_CHARACTERS) continue;
    versions.push({ path: file.path, before, after });
  }
  const texts = emptyFunctions(versions, how);
  const entries: TreeEntry[] = [];
  for (const { path, after } of sources) {
    const text = texts.get(path);
    if (after && text !== undefined) entries.push(await withText(clone, after, text));
  }
  return entries;
}
