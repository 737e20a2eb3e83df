/** Without `..`, which an address would resolve to some other endpoint. */
export function normalised(path: string): string {
  return path
    .split('/')
    .filter((part) => !/^\.{0,2}$/.test(part))
    .join('/');
}

/** The files under a folder, at any depth. `list` gives one folder's entries. */
export async function walk(
  folder: string,
  list: (folder: string) => Promise<{ path: string; type: string }[]>,
): Promise<string[]> {
  const entries = await list(folder);
  const below = entries.map(({ path, type }) => (type === 'dir' ? walk(path, list) : [path]));
  return (await Promise.all(below)).flat().sort();
}
