import { DENIED_COMMANDS } from '@agent-loop/core';

/** A JSON string, or a list of them, is also TOML. */
function shellRule(fields: Record<string, string | number | boolean | readonly string[]>): string {
  const lines = Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\ntoolName = "run_shell_command"\n${lines.join('')}`;
}

export function allowRule(commands: readonly string[]): string {
  return shellRule({ commandPrefix: commands, decision: 'allow', priority: 100, allowRedirection: true });
}

/**
 * Its own tools can neither delete nor rename a file. Without a file to read, the filters serve only in a pipe.
 * A command is matched as JSON, first whole and then part by part, and a pattern can neither look ahead nor repeat a group.
 */
export function fileCommandRules(): string {
  const plain = String.raw`(?:ls|rm|mv|mkdir) [\w ./-]*["&|]|cd [\w.][\w./-]* ?["&]|(?:ls|pwd)"`;
  const filters = '(?:head|tail|wc)(?:"| -[nlc0-9][ 0-9]*")';
  const outsideOrGit = String.raw`(?:ls|rm|mv|mkdir|cd)[^"&|]*(?:\.\.| /| -\w*/|\.git\b)`;
  return [
    shellRule({ commandRegex: `${plain}|${filters}`, decision: 'allow', priority: 90 }),
    // Nobody is there to ask, so this refuses.
    shellRule({ commandRegex: outsideOrGit, decision: 'ask_user', priority: 95 }),
  ].join('\n');
}

export function denyRule(): string {
  const denyMessage = 'agent-loop: only the operator merges.';
  return shellRule({ commandPrefix: DENIED_COMMANDS, decision: 'deny', priority: 900, denyMessage });
}

/** It outranks the user's own rules. */
export function noShellRule(): string {
  const tools = JSON.stringify(['run_shell_command', 'web_fetch', 'google_web_search']);
  return `[[rule]]\ntoolName = ${tools}\ndecision = "deny"\npriority = 999\n`;
}

/** Merging through the loop is the operator's decision, so a person confirms the flag. */
export function askRule(): string {
  return shellRule({ commandRegex: 'agent-loop pr review .*--merge', decision: 'ask_user', priority: 900 });
}
