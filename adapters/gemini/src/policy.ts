import { DENIED_COMMANDS } from '@agent-loop/core/internal';

/** A JSON string, or a list of them, is also TOML. */
function shellRule(fields: Record<string, string | number | boolean | readonly string[]>): string {
  const lines = Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\ntoolName = "run_shell_command"\n${lines.join('')}`;
}

export function allowRule(commands: readonly string[]): string {
  return shellRule({ commandPrefix: commands, decision: 'allow', priority: 100, allowRedirection: true });
}

export function denyRule(): string {
  const denyMessage = 'agent-loop: only the operator merges.';
  return shellRule({ commandPrefix: DENIED_COMMANDS, decision: 'deny', priority: 900, denyMessage });
}

/** Merging through the loop is the operator's decision, so a person confirms the flag. */
export function askRule(): string {
  return shellRule({ commandRegex: 'agent-loop pr review .*--merge', decision: 'ask_user', priority: 900 });
}
