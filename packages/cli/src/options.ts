// Flags that several commands share, and the parsers of their values.
import { isSessionId, ROLES, type Role } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface AgentFlags {
  agent?: string;
  agentCommand?: string;
  fallback?: string[];
}

export function addAgentFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--agent <name>', 'the agent tool that takes the turns, or acp:COMMAND').conflicts(
        'agentCommand',
      ),
    )
    .option('--agent-command <command>', 'any program as the agent, run through the shell');
}

export function fallbackOption(): Option {
  const description = 'takes a turn while the agent is at its limit or down; may be repeated';
  // A comma in `acp:COMMAND` belongs to the command.
  return new Option('--fallback <name>', description).argParser((value: string, names: string[] = []) => [
    ...names,
    ...(value.includes(':') ? [value] : value.split(',')),
  ]);
}

export function repoOption(): Option {
  return new Option('--repo <owner/repo>', 'the repository (default: from the block, else origin)');
}

export function withExample(command: Command, example: string): Command {
  return command.addHelpText('after', `\nExample:\n  ${example}`);
}

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value.trim())) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

/** An issue or a pull request: `12` or `#12`. */
export function parseNumber(value: string): number {
  return parseCount(value.trim().replace(/^#/, ''));
}

/** Seconds, possibly with decimals, as milliseconds. */
export function parseSeconds(value: string): number {
  const seconds = /^\d{0,8}\.?\d+$/.test(value.trim()) ? Number(value) : 0;
  if (seconds <= 0 || seconds > 1e8) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return seconds * 1000;
}

export function parseRole(value: string): Role {
  const role = ROLES.find((name) => name === value.trim().toLowerCase());
  if (!role) throw new InvalidArgumentError(`The roles are ${ROLES.join(', ')}.`);
  return role;
}

export function parseSessionId(text: string): string {
  if (isSessionId(text) && !text.startsWith('--')) return text;
  throw new InvalidArgumentError('An id is 1 to 128 letters, digits, ".", "_", ":" and "-".');
}

export function sessionOption(): Option {
  return new Option('--session <id>', 'the agent session, as the last command printed it').argParser(
    parseSessionId,
  );
}
