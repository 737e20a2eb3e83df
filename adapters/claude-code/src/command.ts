import type { TurnCommand, TurnRequest } from '@agent-loop/core';
import { DENIED_COMMANDS } from '@agent-loop/core/internal';
import { bashRules, patterns } from './rules.ts';

const SETTINGS_FILE = 'claude-settings.json';

export function command(turn: TurnRequest): TurnCommand {
  const settings = {
    permissions: {
      allow: bashRules(turn.allowedCommands),
      deny: bashRules([...DENIED_COMMANDS, 'git push']),
    },
    // Where the sandbox works, any other command may run inside it. Where it does not, the list above is all.
    sandbox: {
      enabled: true,
      failIfUnavailable: false,
      autoAllowBashIfSandboxed: true,
      allowUnsandboxedCommands: false,
      // Installs need the network, and tests open ports.
      excludedCommands: patterns(turn.allowedCommands),
    },
  };
  const args = [
    ['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
    ['--permission-mode', 'acceptEdits', '--add-dir', turn.turnFolder],
    // The branch under review must not bring its own hooks, permissions or servers.
    ['--setting-sources', 'user', '--strict-mcp-config', '--settings', `${turn.turnFolder}/${SETTINGS_FILE}`],
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['--effort', turn.effort] : [],
  ];
  return { args: args.flat(), stdin: turn.prompt, files: { [SETTINGS_FILE]: JSON.stringify(settings) } };
}
