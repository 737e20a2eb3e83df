import { randomUUID } from 'node:crypto';
import { git, splitOnNul } from '../git/git.ts';
import { askSecondRead } from '../leaks/second-read.ts';
import { findSecrets, findToken } from '../leaks/secrets.ts';
import type { Clone } from './clone.ts';
import { inMirror } from './mirror.ts';

/** The commits that a push would publish. */
export interface Outgoing {
  range: readonly string[];
  parents: string[];
  messages: string;
  /** The added lines of each file. */
  added: Map<string, string>;
}

export async function readOutgoing(clone: Clone, range: readonly string[]): Promise<Outgoing> {
  // No message or file can hold this by chance, or on purpose.
  const divider = randomUUID();
  const format = `--format=${divider}%P${divider}%B${divider}`;
  // `-c` shows what a merge has that none of its parents had.
  const flags = ['-p', '-c', '-M', '-U0', '--no-ext-diff', '--no-textconv'];
  const parts = (await git(['log', format, ...flags, ...range, '--'], inMirror(clone)))
    .split(divider)
    .slice(1);
  const column = (index: number): string => parts.filter((_, at) => at % 3 === index).join('\n');
  return { range, parents: column(0).split(/\s+/), messages: column(1), added: addedLines(column(2)) };
}

/** Where the commits would leak, and what kind of thing. Never the thing itself. */
export async function findLeaks(
  clone: Clone,
  outgoing: Outgoing,
  allowed: readonly string[],
): Promise<string[]> {
  const { messages, added, range } = outgoing;
  const inMessages = [
    ...(await findSecrets({ text: messages }, clone.tokens)),
    ...(messages.trim() === '' ? [] : await askSecondRead(messages, clone.env, clone.signal)),
  ];
  const leaks = inMessages.map((leak) => `a commit message: ${leak}`);
  const passedOver = await filesMatching(clone, range, allowed);
  for (const [path, text] of added) {
    // Our own token is nobody's test key.
    const found = passedOver.has(path)
      ? findToken(text, clone.tokens)
      : await findSecrets({ path, text }, clone.tokens);
    leaks.push(...found.map((leak) => `${path}: ${leak}`));
  }
  return leaks;
}

async function filesMatching(
  clone: Clone,
  range: readonly string[],
  patterns: readonly string[],
): Promise<Set<string>> {
  // In the first form `**/` may match nothing, and in the second `*.pem` matches in any folder.
  const pathspecs = patterns
    .map((pattern) => pattern.trim().replaceAll('\\', '/'))
    .filter(Boolean)
    .flatMap((pattern) => [`:(top,glob)${pattern}`, `:(top)${pattern}`]);
  if (pathspecs.length === 0) return new Set();
  const flags = ['--format=', '--name-only', '--full-history', '--no-renames', '-m', '-z'];
  return new Set(splitOnNul(await git(['log', ...flags, ...range, '--', ...pathspecs], inMirror(clone))));
}

/** By file. A parser for plain diffs will not do: a merge's has one column for each parent. */
function addedLines(patches: string): Map<string, string> {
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
  return new Map([...files].map(([path, all]) => [path, all.join('\n')]));
}
