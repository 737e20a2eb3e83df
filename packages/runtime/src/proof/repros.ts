import { lstat, readFile, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve } from 'node:path';
import {
  kindOfFile,
  MAX_REPRO_BYTES,
  outcomeOf,
  type Repro,
  type ReproFiles,
  type ReproFilesRequest,
  type ReproRun,
} from '@agent-loop/core/internal';
import { tryGit } from '../git/git.ts';
import { unlessMissing } from '../state/files.ts';
import { inMirror } from '../workspace/mirror.ts';
import type { Worktree } from '../workspace/worktree.ts';
import type { Runner } from './runner.ts';
import { editTree, withText } from './trees.ts';

/** They will be posted, so only what the reviewer wrote itself may be among them. */
export async function readReproFiles(tree: Worktree, { paths }: ReproFilesRequest): Promise<ReproFiles> {
  const root = await realpath(tree.workdir);
  const files: Repro['files'] = [];
  let bytes = 0;
  for (const given of new Set(paths)) {
    const path = relative(
      isAbsolute(given) && !given.startsWith(root) ? tree.workdir : root,
      resolve(root, given),
    );
    const problem = await problemWith(tree, root, path);
    if (problem !== null) return { kind: 'refused', problem: `${given} ${problem}` };
    bytes += (await lstat(join(root, path))).size;
    if (bytes > MAX_REPRO_BYTES)
      return { kind: 'refused', problem: `its files are over ${MAX_REPRO_BYTES / 1000} kB` };
    const text = await readFile(join(root, path), 'utf8');
    if (/[\0\ufffd]/.test(text)) return { kind: 'refused', problem: `${given} is not text` };
    files.push({ path, text });
  }
  return { kind: 'read', files };
}

async function problemWith({ clone, record }: Worktree, root: string, path: string): Promise<string | null> {
  if (/^\.\.(\/|$)|(^|\/)\.git(\/|$)|\p{Cc}/iu.test(path)) return 'is not a file of the working folder';
  const file = await unlessMissing(lstat(join(root, path)));
  if (file === null) return 'is not there';
  const isPlain =
    file.isFile() && file.nlink === 1 && (await realpath(join(root, path))) === join(root, path);
  if (!isPlain) return 'is not a regular file';
  if (record.copied.includes(path)) return 'is one of copy-files';
  const isTracked =
    (await tryGit(['cat-file', '-e', `${record.tip}:${path}`], inMirror(clone))).exitCode === 0;
  return isTracked && kindOfFile(path) !== 'test'
    ? 'is part of the code under review: put the repro in a new file'
    : null;
}

/** Its files replace whatever the head has at their paths, so that a fix cannot alter them. */
export async function runRepro(runner: Runner, head: string, { command, files }: Repro): Promise<ReproRun> {
  const { clone } = runner;
  const put = [];
  for (const { path, text } of files) {
    put.push(await withText(clone, { path, mode: text.startsWith('#!') ? '100755' : '100644' }, text));
  }
  const run = await runner.once(await editTree(clone, head, { put }), command);
  const outcome = outcomeOf(run);
  if (outcome === 'passed') return { outcome: 'passes', output: run.output };
  return {
    outcome: /^(failed|not-loaded|not-built)$/.test(outcome) ? 'fails' : 'inconclusive',
    output: run.output,
  };
}

export async function runGate(
  { clone, folder }: Runner,
  head: string,
  { command }: Repro,
): Promise<ReproRun> {
  const { exitCode, output } = await folder.run(await editTree(clone, head), command);
  return { outcome: exitCode === 0 ? 'passes' : 'fails', output };
}
