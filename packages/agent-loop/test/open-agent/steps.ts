import { writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { CLI_PATH } from '../support/cli-process.ts';
import { writeFiles } from '../support/files.ts';
import type { Machine } from '../support/world.ts';

export interface PrintedBrief {
  id: string;
  task: string;
  workdir: string;
  result: string;
  /** The arguments of its `done` line. */
  done: string[];
  /** All that the command printed. */
  output: string;
}

/** Runs `next --wait` as an agent would, and reads the brief that it prints. */
export async function nextBrief(machine: Machine, ...args: string[]): Promise<PrintedBrief> {
  const { stdout, stderr, exitCode } = await machine.cli(['next', '--wait', '--interval', '0.1', ...args]);
  expect([exitCode, stdout], stderr).toEqual([0, expect.stringMatching(/^BRIEF /m)]);
  const [id, task, workdir, result, done] = ['id', 'task', 'workdir', 'result', 'done'].map(
    (name) => new RegExp(`^${name}: (.+)$`, 'm').exec(stdout)?.[1] ?? '',
  );
  return { id, task, workdir, result, done: done.split(' ').slice(1), output: stdout };
}

export function handIn(
  machine: Machine,
  brief: PrintedBrief,
  result: object,
  files: Record<string, string> = {},
) {
  writeFiles(brief.workdir, files);
  writeFileSync(brief.result, JSON.stringify(result));
  return machine.cli(brief.done, { cwd: brief.workdir });
}

/** One look, however long its bookkeeping takes on a busy machine. */
export function look(machine: Machine, ...args: string[]) {
  return machine.cli(['next', '--max', '140', ...args]);
}

/** What a clone that was set up for Claude Code has, and what that tool's shell sets. */
export async function inClaudeCode(machine: Machine, role: string): Promise<void> {
  machine.addProgram('agent-loop', `exec node '${CLI_PATH}' "$@"`);
  const setup = await machine.cli(['setup', role, '--adapter', 'claude-code']);
  expect(setup.exitCode, setup.stderr).toBe(0);
  Object.assign(machine.env, { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'first' });
}
