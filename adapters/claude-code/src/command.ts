import { DENIED_COMMANDS, type Json, type TurnCommand, type TurnRequest } from '@agent-loop/core';
import { KEYS } from './reach.ts';
import { bashRules, patterns } from './rules.ts';

const SETTINGS_FILE = 'claude-settings.json';
/** It reads this before each shell command. */
const SHELL_FILE = 'claude-shell.sh';

export function command(turn: TurnRequest): TurnCommand {
  const settings = {
    permissions: {
      allow: [
        ...(turn.isContained ? ['Bash'] : bashRules(turn.allowedCommands)),
        // A user's CLAUDE_CODE_SUBPROCESS_ENV_SCRUB cancels `acceptEdits`, and these still hold.
        ...(turn.env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB || turn.isContained
          ? [turn.workdir, turn.turnFolder].map((folder) => `Edit(/${folder}/**)`)
          : []),
      ],
      deny: [...bashRules([...DENIED_COMMANDS, 'git push']), `Edit(/${turn.workdir}/.git/**)`],
    },
    sandbox: turn.isContained ? { enabled: false } : ownSandbox(turn),
  };
  const args = [
    ['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
    ['--permission-mode', 'acceptEdits', '--add-dir', turn.turnFolder],
    // The branch under review must not bring its own hooks, permissions or servers.
    ['--setting-sources', 'user', '--strict-mcp-config', '--settings', `${turn.turnFolder}/${SETTINGS_FILE}`],
    turn.withoutShell ? ['--tools', 'Read,Write,Edit,Glob,Grep'] : [],
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['--effort', turn.effort] : [],
    turn.maxDollars ? ['--max-budget-usd', String(turn.maxDollars)] : [],
  ];
  const shell = `[ -z "$USER_CLAUDE_ENV_FILE" ] || . "$USER_CLAUDE_ENV_FILE"\nunset ${KEYS.join(' ')}\n`;
  return {
    args: args.flat(),
    stdin: turn.prompt,
    files: { [SETTINGS_FILE]: JSON.stringify(settings), [SHELL_FILE]: shell },
    stopSignal: 'SIGINT',
    env: {
      // Otherwise `@~/file` in an issue or a log, fenced or not, sends that file to the model.
      CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
      CLAUDE_ENV_FILE: `${turn.turnFolder}/${SHELL_FILE}`,
      USER_CLAUDE_ENV_FILE: turn.env.CLAUDE_ENV_FILE ?? '',
    },
  };
}

/** Where it works, any other command may run inside it. Where it does not, the allowed commands are all. */
function ownSandbox({ allowedCommands }: TurnRequest): Json {
  return {
    enabled: true,
    failIfUnavailable: false,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    // Installs need the network, and tests open ports.
    excludedCommands: patterns(allowedCommands),
  };
}
