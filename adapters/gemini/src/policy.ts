import { DENIED_COMMANDS } from '@agent-loop/core';

/** A JSON string, or a list of them, is also TOML. */
function shellRule(fields: Record<string, string | number | boolean | readonly string[]>): string {
  const lines = Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\ntoolName = "run_shell_command"\n${lines.join('')}`;
}

export function allowRule(commands: readonly string[]): string {
  return shellRule({ commandPrefix: commands, decision: 'allow', priority: 100, allowRedirection: true });
}

/** A path that stays in the worktree and out of `.git`. Its regular expressions cannot look ahead. */
const NAME = String.raw`(?:\.|\w[\w.-]*|\.[a-fh-z][\w.-]*|\.git\w[\w.-]*)`;
const PATH = `${NAME}(?:/${NAME})*/?`;

/** Its own tools can neither delete nor rename a file. Without a file to read, the filters serve only in a pipe. */
export function fileCommandRules(): string {
  const commands = [
    `(?:ls|rm|mv|mkdir|pwd)(?: -[a-zA-Z]+| ${PATH})*`,
    `cd ${PATH}`,
    '(?:head|tail|wc)(?: -[nlc]?)?[ 0-9]*',
  ];
  // The command is matched as JSON, so a quote ends it.
  return commands
    .map((command) => shellRule({ commandRegex: `${command}"`, decision: 'allow', priority: 100 }))
    .join('\n');
}

export function allowAllRule(): string {
  return shellRule({ decision: 'allow', priority: 100, allowRedirection: true });
}

export function denyRule(): string {
  const denyMessage = 'agent-loop: only the operator merges.';
  return shellRule({ commandPrefix: DENIED_COMMANDS, decision: 'deny', priority: 900, denyMessage });
}

/** Merging through the loop is the operator's decision, so a person confirms the flag. */
export function askRule(): string {
  return shellRule({ commandRegex: 'agent-loop pr review .*--merge', decision: 'ask_user', priority: 900 });
}
