import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Files } from '@agent-loop/stand-in';
import { onTestFinished } from 'vitest';
import { CliProcess } from '../support/cli-process.ts';
import { writeFiles } from '../support/files.ts';
import { agentsFile } from '../support/world.ts';

interface BranchPlan {
  /** The block. Hunks are not undone and runs not repeated, unless it sets `proof-budget`. */
  config?: Record<string, string>;
  base: Files;
  change: Files;
  env?: Record<string, string | undefined>;
}

/** A repository with no remote, on a branch that is one commit ahead of `main`. */
export function createBranch({ config, base, change, env: more }: BranchPlan) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-proof-')));
  onTestFinished(() => rmSync(top, { recursive: true, force: true, maxRetries: 3 }));
  const [dir, home] = [join(top, 'app'), join(top, 'home')];
  for (const folder of [dir, home]) mkdirSync(folder);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    LOG: join(top, 'log'),
    ...more,
  };
  const sh = (line: string) =>
    execFileSync('/bin/sh', ['-ec', line], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' });
  function commit(files: Files) {
    writeFiles(dir, files);
    sh('git add -A; git -c user.name=operator -c user.email=operator@example.invalid commit -qm Work');
  }
  sh('git init -q --template= -b main; touch "$LOG"');
  commit({ 'AGENTS.md': agentsFile({ 'proof-budget': '0s', ...config }), ...base });
  sh('git checkout -qb topic');
  commit(change);

  const cli = (...args: string[]) => new CliProcess(['prove', ...args], { cwd: dir, env }).done;
  async function prove(...args: string[]) {
    const { stdout, stderr, exitCode } = await cli('--json', ...args);
    if (stdout === '') throw new Error(stderr);
    const json = JSON.parse(stdout);
    const verdicts = json.proof.map(({ verdict, reason }: Record<string, string>) => `${verdict}: ${reason}`);
    return { ...json, verdicts, exitCode };
  }
  return { dir, sh, commit, cli, prove };
}

export const commands = (...lines: string[]) => lines.flatMap((line) => ['--command', line]);

/** A file for `node --test` with one test, named `works`. */
export function nodeTest(imports: string, body: string): string {
  return `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${imports}\ntest('works', (t) => {\n  ${body}\n});\n`;
}

export const SHOWN = 'shown: it fails without the change';
export const SHOWN_ZEROED = 'shown: it fails when the added functions do nothing';
export const KEPT = 'kept: it passes before and after the change';
export const PASSES_WITHOUT = 'refuted: it passes without the change, so it does not test it';
export const HOLLOW =
  'refuted: it still passes when the added functions do nothing, so it does not test the change';
export const NO_TEST = 'refuted: it runs no test';
