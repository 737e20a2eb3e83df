// Undoes each hunk of source in turn, and sees whether any check notices.
import {
  type CheckRun,
  isInRustTests,
  type Proof,
  type SourceHunk,
  sourceHunks,
  undoHunk,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Clone } from '../workspace/clone.ts';
import type { JudgedChecks } from './judge-checks.ts';
import { patienceFor, type Runner } from './runner.ts';
import { type Change, changedFiles, editTree, type Tree, textOf, withText } from './trees.ts';

/** By the hunk's id: the command that noticed it, or null when none did. */
const noticedSchema = z.record(z.string(), z.string().nullable());
const earlierSchema = z.object({ head: z.string(), commands: z.array(z.string()), noticed: noticedSchema });

type Noticed = z.infer<typeof noticedSchema>;

export async function findUnguarded(
  runner: Runner,
  change: Change,
  name: string,
  { passing, budgetMs }: JudgedChecks,
): Promise<Pick<Proof, 'unguarded' | 'hunks'>> {
  const { clone, results } = runner;
  const deadline = performance.now() + budgetMs;
  const hunks = await withoutRustTests(clone, sourceHunks(change.files));
  const commands = [...passing.keys()];
  const earlier = await results.read(['hunks', name], earlierSchema);
  const known = earlier ? await stillTrue(clone, earlier, change.head, commands) : {};
  const noticed: Noticed = {};
  for (const hunk of passing.size === 0 ? [] : hunks) {
    const answer =
      hunk.id in known ? known[hunk.id] : await whoNotices(runner, change, hunk, passing, deadline);
    if (answer !== undefined) noticed[hunk.id] = answer;
  }
  if (Object.keys(noticed).length > 0)
    await results.write(['hunks', name], { head: change.head, commands, noticed });
  return {
    unguarded: hunks.filter(({ id }) => noticed[id] === null).map(({ place }) => place),
    hunks: { total: hunks.length, untried: hunks.filter(({ id }) => !(id in noticed)).length },
  };
}

async function withoutRustTests(clone: Clone, hunks: SourceHunk[]): Promise<SourceHunk[]> {
  const texts = new Map<string, string | null>();
  for (const { path, after } of new Set(hunks.map(({ file }) => file))) {
    if (after && path.endsWith('.rs')) texts.set(path, await textOf(clone, after));
  }
  return hunks.filter(({ file, hunk }) => !isInRustTests(texts.get(file.path) ?? '', hunk));
}

/** A guarded hunk stays so while no test loses a line, and an unguarded one while there is no new test. */
async function stillTrue(
  clone: Clone,
  earlier: z.infer<typeof earlierSchema>,
  head: string,
  commands: string[],
): Promise<Noticed> {
  const since = earlier.head === head ? [] : await changedFiles(clone, earlier.head, head).catch(() => null);
  if (since === null) return {};
  const tests = since.filter(({ kind }) => kind === 'test');
  const lostLines = tests.some(({ hunks }) => hunks.some(({ removed }) => removed.length > 0));
  const hasNew = tests.length > 0 || commands.some((command) => !earlier.commands.includes(command));
  return Object.fromEntries(
    Object.entries(earlier.noticed).filter(([, command]) =>
      command === null ? !hasNew : !lostLines && commands.includes(command),
    ),
  );
}

/** Undefined when the hunk could not be tried, or not with every check. */
async function whoNotices(
  runner: Runner,
  change: Change,
  hunk: SourceHunk,
  passing: Map<string, CheckRun>,
  deadline: number,
): Promise<string | null | undefined> {
  const tree = performance.now() < deadline ? await treeWithout(runner.clone, change, hunk) : null;
  if (tree === null) return undefined;
  for (const [command, onHead] of [...passing].sort(
    ([, one], [, other]) => one.durationMs - other.durationMs,
  )) {
    const leftMs = deadline - performance.now();
    if (leftMs < onHead.durationMs) return undefined;
    const run = await runner.once(tree, command, { timeoutMs: Math.min(leftMs, patienceFor(onHead)) });
    if (run.timedOut && leftMs < patienceFor(onHead)) return undefined;
    if (run.exitCode !== 0) return command;
  }
  return null;
}

async function treeWithout(clone: Clone, { head }: Change, { file, hunk }: SourceHunk): Promise<Tree | null> {
  const { before, after } = file;
  if (before === null || after === null) return editTree(clone, head, { remove: [after], put: [before] });
  const [old, text] = await Promise.all([textOf(clone, before), textOf(clone, after)]);
  if (old === null || text === null) return null;
  return editTree(clone, head, { put: [await withText(clone, after, undoHunk(old, text, hunk))] });
}
