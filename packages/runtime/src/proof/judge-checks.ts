// Runs whatever the table of verdicts asks for, until each check has one.
import {
  allOf,
  type CheckRun,
  type Evidence,
  gatesCheck,
  type InlineTests,
  inlineTestsIn,
  type JudgedCheck,
  judgeCheck,
  type ProofRequest,
  type RunNeeded,
  TRIALS,
} from '@agent-loop/core/internal';
import { exists } from '../workspace/repository-files.ts';
import { patienceFor, type Runner } from './runner.ts';
import { type Change, textOf } from './trees.ts';
import { trialTrees } from './trial-trees.ts';

export interface JudgedChecks {
  checks: JudgedCheck[];
  /** The commands that pass on the head, each with its run there. */
  passing: Map<string, CheckRun>;
  /** What repeating has left of the budget. */
  budgetMs: number;
}

export async function judgeChecks(
  runner: Runner,
  change: Change,
  request: ProofRequest,
): Promise<JudgedChecks> {
  const { files } = change;
  const { gates, workdir } = request;
  const treeOf = trialTrees(runner.clone, change);
  const inlineTests = await inlineTestsOf(runner, change);
  const given = request.provesGates ? [gatesCheck(gates, files, inlineTests)] : request.checks;
  const evidence = new Map<string, Evidence>(
    given.flatMap(({ command }) => (command ? [[command, {}]] : [])),
  );
  let repeatedMs = 0;

  async function nextRuns(
    { needs, command }: RunNeeded,
    { head, [needs]: runs }: Evidence,
  ): Promise<CheckRun[]> {
    if (needs === 'worktree') {
      return workdir && (await exists(workdir)) ? [await runner.folder.runIn(workdir, command)] : [];
    }
    const tree = await treeOf(needs);
    if (tree === null) return [];
    if (needs === 'after-gates') {
      return gates === null || gates === command
        ? []
        : [await runner.folder.run(tree, allOf([gates, command]) ?? '')];
    }
    const kept = runs === undefined ? await runner.keptRuns(tree, command) : [];
    // A failure on the head may be the machine's, and whoever asks again may have mended that.
    if (kept.length > 0 && (needs !== 'head' || kept.some(({ exitCode }) => exitCode === 0))) return kept;
    const isSuspect = needs !== 'head' && runs?.[0]?.exitCode === 0;
    const timeoutMs = needs !== 'head' && head?.[0] ? patienceFor(head[0]) : undefined;
    const run = await runner.folder.run(tree, command, { timeoutMs, needsOwnInstall: isSuspect });
    if (runs) repeatedMs += run.durationMs;
    await runner.keep(tree, command, [...(runs ?? []), run]);
    return [...(runs ?? []), run];
  }

  for (;;) {
    const longestMs = Math.max(0, ...[...evidence.values()].map(({ head }) => head?.[0]?.durationMs ?? 0));
    // Half of the budget stays for the hunks.
    const canRepeat = repeatedMs + longestMs < request.budgetMs / 2;
    const proofCase = {
      files,
      inlineTests,
      evidence,
      gates,
      canRepeat,
      hasInstall: request.setUp.install !== null,
    };
    const steps = given.map((check) => judgeCheck(check, proofCase));
    // Tree by tree, because each change of tree may cost an install.
    const needed = steps.filter((step) => 'needs' in step);
    const [next] = needed.toSorted((one, other) => TRIALS.indexOf(one.needs) - TRIALS.indexOf(other.needs));
    if (next === undefined) {
      const checks = steps.filter((step) => 'verdict' in step);
      return { checks, passing: passingOnHead(checks, evidence), budgetMs: request.budgetMs - repeatedMs };
    }
    const known = evidence.get(next.command) ?? {};
    evidence.set(next.command, { ...known, [next.needs]: await nextRuns(next, known) });
  }
}

async function inlineTestsOf({ clone }: Runner, { files }: Change): Promise<InlineTests[]> {
  const found: (InlineTests | null)[] = [];
  for (const file of files) {
    const text = file.after && file.path.endsWith('.rs') ? await textOf(clone, file.after) : null;
    found.push(inlineTestsIn(file, text ?? ''));
  }
  return found.filter((tests) => tests !== null);
}

function passingOnHead(checks: JudgedCheck[], evidence: Map<string, Evidence>): Map<string, CheckRun> {
  const passing = new Map<string, CheckRun>();
  for (const { command, withChange, withoutChange } of checks) {
    const run = evidence.get(command ?? '')?.head?.[0];
    if (command && run && withChange === 'passes' && withoutChange !== 'varies') passing.set(command, run);
  }
  return passing;
}
