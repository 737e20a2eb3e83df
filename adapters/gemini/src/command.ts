import type { TurnCommand, TurnRequest } from '@agent-loop/core';
import { allowRule, denyRule, fileCommandRules, noShellRule } from './policy.ts';
import { KEYS, userFolder } from './reach.ts';

const POLICY_FILE = 'gemini-policy.toml';
/** Its shell is bash, which reads this before each command. */
const SHELL_FILE = 'gemini-shell.sh';
const SHELL = `[ -z "$USER_BASH_ENV" ] || . "$USER_BASH_ENV"\nunset ${KEYS.join(' ')}\nBASH_ENV=$USER_BASH_ENV\n`;

/** Gemini CLI has no flag for effort. */
export function command(turn: TurnRequest): TurnCommand {
  const args = [
    [
      '--output-format',
      'stream-json',
      '--approval-mode',
      turn.isContained && !turn.withoutShell ? 'yolo' : 'auto_edit',
    ],
    // With no allow rule it has no shell at all, and still exits with 0.
    ['--policy', `${turn.turnFolder}/${POLICY_FILE}`],
    // The flag replaces the user's own policies, unless it names them too.
    ['--policy', `${userFolder(turn.env)}/policies`],
    ['--include-directories', turn.turnFolder],
    // It does not start in a folder that was never trusted, and every worktree is new.
    ['--skip-trust'],
    turn.model ? ['--model', turn.model] : [],
  ];
  return {
    args: args.flat(),
    stdin: turn.prompt,
    files: { [POLICY_FILE]: policyOf(turn), [SHELL_FILE]: SHELL },
    env: {
      BASH_ENV: `${turn.turnFolder}/${SHELL_FILE}`,
      USER_BASH_ENV: turn.env.BASH_ENV ?? '',
      // Where this is set, its shell gets next to no variables: not the project's, and not our blocks on pushing.
      ...(turn.env.GITHUB_SHA && { GITHUB_SHA: '' }),
      ...(turn.isContained && { GEMINI_SANDBOX: 'false' }),
    },
    // A `.env` can send its key to another address, and `.gemini` can run commands.
    hiddenAtStart: ['.env', '.gemini'],
    // It loads a folder's instructions whenever it opens a file there.
    hidden: turn.role === 'executor' ? [] : ['**/GEMINI.md', '.agents/skills'],
  };
}

function policyOf({ isContained, withoutShell, allowedCommands }: TurnRequest): string {
  if (withoutShell) return noShellRule();
  const commands = allowedCommands.flatMap((line) => [line, `CI=1 ${line}`, `CI=true ${line}`]);
  return [...(isContained ? [] : [allowRule(commands), fileCommandRules()]), denyRule()].join('\n');
}
