import type { TurnCommand, TurnRequest } from '@agent-loop/core';
import { allowRule, denyRule } from './policy.ts';

const POLICY_FILE = 'gemini-policy.toml';

/** Gemini CLI has no flag for effort. */
export function command(turn: TurnRequest): TurnCommand {
  const args = [
    ['--output-format', 'stream-json', '--approval-mode', 'auto_edit'],
    // With no allow rule it has no shell at all, and still exits with 0.
    ['--policy', `${turn.turnFolder}/${POLICY_FILE}`],
    ['--include-directories', turn.turnFolder],
    // It does not start in a folder that was never trusted, and every worktree is new.
    ['--skip-trust'],
    turn.model ? ['--model', turn.model] : [],
  ];
  const policy = `${allowRule(turn.allowedCommands)}\n${denyRule()}`;
  return { args: args.flat(), stdin: turn.prompt, files: { [POLICY_FILE]: policy } };
}
