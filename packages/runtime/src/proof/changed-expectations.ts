// Where a change edits or deletes tests, their old versions are run against its source.
import { basename } from 'node:path';
import {
  type ChangedExpectation,
  type ChangedFile,
  type CheckRun,
  holdsTestCases,
  mayChangeExpectations,
  outcomeOf,
} from '@agent-loop/core/internal';
import { patienceFor, type Runner } from './runner.ts';
import { type Change, editTree, headWithout } from './trees.ts';

/** Beyond this many, the output says which files failed. */
const MAX_TRIED_ALONE = 6;

export async function findChangedExpectations(
  runner: Runner,
  change: Change,
  gates: string | null,
  checks: readonly string[],
): Promise<ChangedExpectation[]> {
  const edited = change.files.filter(mayChangeExpectations);
  if (edited.length === 0 || change.files.every(({ kind }) => kind === 'test')) return [];
  const namesOne = (command: string): boolean => edited.some((file) => command.includes(oldPath(file)));
  const commands = new Set(gates === null ? checks : [gates, ...checks.filter(namesOne)]);
  const found = new Map<string, ChangedExpectation>();
  for (const command of commands) {
    if (found.size === edited.length) break;
    for (const each of await brokenUnder(runner, change, edited, command)) {
      if (!found.has(each.path)) found.set(each.path, each);
    }
  }
  return [...found.values()];
}

async function brokenUnder(
  runner: Runner,
  change: Change,
  edited: ChangedFile[],
  command: string,
): Promise<ChangedExpectation[]> {
  const { clone } = runner;
  const onHead = await runner.once(await editTree(clone, change.head), command);
  if (onHead.exitCode !== 0) return [];
  // New tests go too: they may need the new fixtures and helpers.
  const added = change.files.filter(({ kind, before }) => kind === 'test' && before === null);
  const runOld = async (files: ChangedFile[]): Promise<CheckRun> =>
    runner.once(await headWithout(clone, change, [...added, ...files]), command, {
      timeoutMs: patienceFor(onHead),
    });

  const together = await runOld(edited);
  if (!isBroken(together)) return [];
  // What failed on the base as well is no expectation that the change broke.
  if ((await runner.once(await editTree(clone, change.base), command)).exitCode !== 0) return [];

  const cases = edited.filter((file) => holdsTestCases(oldPath(file)));
  const broken: ChangedExpectation[] = [];
  if (cases.length > 1 && cases.length <= MAX_TRIED_ALONE) {
    const support = edited.filter((file) => !cases.includes(file));
    const removeOthers = (file: ChangedFile): ChangedFile[] =>
      support.length === 0
        ? []
        : cases.filter((other) => other !== file).map((other) => ({ ...other, before: null }));
    for (const file of cases) {
      const run = await runOld([...support, ...removeOthers(file), file]);
      if (isBroken(run)) broken.push({ path: oldPath(file), output: run.output });
    }
  }
  if (broken.length > 0) return broken;
  const named = edited.filter((file) => together.output.includes(basename(oldPath(file))));
  const suspects = [named, cases, edited].find((files) => files.length > 0) ?? [];
  return suspects.map((file) => ({ path: oldPath(file), output: together.output }));
}

function isBroken(run: CheckRun): boolean {
  return run.exitCode !== 0 && outcomeOf(run) !== 'no-test';
}

function oldPath({ before, path }: ChangedFile): string {
  return before?.path ?? path;
}
