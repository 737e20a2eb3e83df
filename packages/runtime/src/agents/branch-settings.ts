// Most tools have no switch against a project's own settings, so those are moved out of the worktree for a launch.
// The moves are synchronous, so that the files are back before a tool's first command, and when we exit.
import { createHash } from 'node:crypto';
import { cpSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TurnCommand, TurnRequest } from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import { errorCode } from '../state/files.ts';

const ANY_FOLDER = '**/';

type Span = 'hidden' | 'hiddenAtStart';

export interface Hiding {
  markStarted(): void;
  restore(): void;
}

export async function hideBranchSettings(
  home: string,
  turn: Pick<TurnRequest, 'workdir' | 'env'>,
  command: Pick<TurnCommand, Span>,
): Promise<Hiding> {
  const { workdir } = turn;
  const shelf = shelfOf(home, workdir);
  const restore = (): void => {
    process.off('exit', restore);
    restoreBranchSettings(home, workdir);
  };
  process.on('exit', restore);
  try {
    for (const span of ['hidden', 'hiddenAtStart'] as const) {
      for (const wanted of await expand(command[span] ?? [], turn)) {
        const path = reachablePart(workdir, wanted);
        if (path !== null) move(join(workdir, path), join(shelf, span, path));
      }
    }
  } catch (error) {
    restore();
    throw error;
  }
  let hasStarted = false;
  return {
    restore,
    markStarted() {
      if (!hasStarted) putBack(join(shelf, 'hiddenAtStart'), workdir);
      hasStarted = true;
    },
  };
}

/** Also after a crash. A worktree that has gone since needs nothing back. */
export function restoreBranchSettings(home: string, workdir: string): void {
  const shelf = shelfOf(home, workdir);
  if (!entryAt(shelf)) return;
  if (entryAt(workdir)) for (const span of readdirSync(shelf)) putBack(join(shelf, span), workdir);
  rmSync(shelf, { recursive: true, force: true });
}

function shelfOf(home: string, workdir: string): string {
  return join(home, 'set-aside', createHash('sha256').update(workdir).digest('hex').slice(0, 16));
}

async function expand(
  paths: readonly string[],
  { workdir, env }: Pick<TurnRequest, 'workdir' | 'env'>,
): Promise<string[]> {
  const patterns = paths.filter((path) => path.startsWith(ANY_FOLDER)).map((path) => `:(glob,icase)${path}`);
  const listing = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--', ...patterns];
  const tracked = patterns.length > 0 ? (await git(listing, { cwd: workdir, env })).split('\0') : [];
  return [...paths.map((path) => path.replace(ANY_FOLDER, '')), ...tracked.filter(Boolean)];
}

/** The path, or the link that leads to it: what lies behind a link is not the worktree's. Null when it is not there. */
function reachablePart(workdir: string, path: string): string | null {
  let part = '';
  for (const name of path.split('/')) {
    part = join(part, name);
    const entry = entryAt(join(workdir, part));
    if (entry?.isSymbolicLink() || (entry && part === path)) return part;
    if (!entry?.isDirectory()) break;
  }
  return null;
}

/** What the agent has written in the same place stays, and no link of its making is followed. */
function putBack(from: string, to: string): void {
  if (!entryAt(from)) return;
  for (const name of readdirSync(from)) {
    const [source, target] = [join(from, name), join(to, name)];
    const present = entryAt(target);
    if (!present) move(source, target);
    else if (present.isDirectory() && entryAt(source)?.isDirectory()) putBack(source, target);
  }
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    rmSync(from, { recursive: true });
  }
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
