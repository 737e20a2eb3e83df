import { git } from '../git/git.ts';
import { askSecondRead } from '../leaks/second-read.ts';
import { findSecrets } from '../leaks/secrets.ts';
import { inMirror } from './mirror.ts';
import type { Site } from './site.ts';

/** Where the commits of a range would leak, and what kind of thing. Never the thing itself. */
export async function scanCommits(site: Site, range: readonly string[]): Promise<string[]> {
  // `-c` shows what a merge has that none of its parents had.
  const patchFlags = ['--format=', '-p', '-c', '-M', '-U0', '--no-ext-diff', '--no-textconv'];
  const [messages, patches] = await Promise.all([
    git(['log', '--format=%B', ...range, '--'], inMirror(site)),
    git(['log', ...patchFlags, ...range, '--'], inMirror(site)),
  ]);
  const inMessages = [
    ...(await findSecrets({ text: messages }, site.tokens)),
    ...(messages.trim() === '' ? [] : await askSecondRead(messages, site.env, site.signal)),
  ];
  const leaks = inMessages.map((leak) => `a commit message: ${leak}`);
  for (const [path, lines] of addedLines(patches)) {
    const found = await findSecrets({ path, text: lines.join('\n') }, site.tokens);
    leaks.push(...found.map((leak) => `${path}: ${leak}`));
  }
  return leaks;
}

/** By file. A parser for plain diffs will not do: a merge's has one column for each parent. */
function addedLines(patches: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  let lines: string[] = [];
  /** What starts an added line. Null between hunks. */
  let added: string | null = null;
  for (const line of patches.split('\n')) {
    if (line.startsWith('diff ')) {
      added = null;
    } else if (line.startsWith('@@')) {
      added = '+'.repeat(line.indexOf(' ') - 1);
    } else if (added === null && line.startsWith('+++ ')) {
      const path = line.replace(/^\+\+\+ "?b\/|["\t]{1,2}$/g, '');
      lines = files.get(path) ?? [];
      files.set(path, lines);
    } else if (added !== null && line.startsWith(added)) {
      lines.push(line.slice(added.length));
    }
  }
  return files;
}
