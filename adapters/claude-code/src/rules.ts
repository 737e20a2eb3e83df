/** Each command alone and with any further arguments, as Claude Code's patterns. */
export function patterns(commands: readonly string[]): string[] {
  return commands.flatMap((command) => [command, `${command} *`]);
}

export function bashRules(commands: readonly string[]): string[] {
  return patterns(commands).map((pattern) => `Bash(${pattern.replace(/[\\()]/g, '\\$&')})`);
}
