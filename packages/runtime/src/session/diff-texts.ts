import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tryGit } from '../git/git.ts';
import type { Environment } from '../processes/run-process.ts';
import { removeAll } from '../state/files.ts';

/** The hunks of a unified diff between two texts. */
export async function diffTexts(before: string, after: string, env: Environment): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), 'agent-loop-diff-'));
  try {
    await writeFile(join(cwd, 'before'), before);
    await writeFile(join(cwd, 'after'), after);
    const plain = ['--text', '--no-color', '--no-ext-diff', '--no-textconv'];
    const { stdout } = await tryGit(['diff', '--no-index', ...plain, 'before', 'after'], { cwd, env });
    return stdout.slice(stdout.indexOf('\n@@') + 1).trimEnd();
  } finally {
    await removeAll(cwd);
  }
}
