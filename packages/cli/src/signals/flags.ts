// The flags that the signal commands share. As in protocol 0.2, a flag's first occurrence wins.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseCount, parseNumber, parseSeconds, repoOption } from '../options.ts';

export interface SignalFlags {
  repo?: string;
  /** Milliseconds, or true for the default. */
  wait?: number | true;
  max?: number;
}

export function first<Value>(parse: (text: string) => Value): (text: string, earlier?: Value) => Value {
  return (text, earlier) => earlier ?? parse(text);
}

export function parseName(text: string): string {
  if (text.trim() === '' || text.startsWith('--')) throw new InvalidArgumentError('Give a name.');
  return text.trim();
}

function parseRepo(text: string): string {
  if (!/^[\w.-]+\/[\w.-]+$/.test(text.trim())) throw new InvalidArgumentError('Write it as OWNER/REPO.');
  return text.trim();
}

function parseSkip(text: string): number[] {
  return /^\s*none\s*$/i.test(text)
    ? []
    : text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(parseNumber);
}

export function skipOption(meaning = 'pull requests that give no signal'): Option {
  return new Option('--skip <n,n>', meaning).argParser(first(parseSkip));
}

export function scriptRepoOption(): Option {
  return repoOption().argParser(first(parseRepo));
}

export function withUsageLine(command: Command): Command {
  return command.showHelpAfterError(`Usage: agent-loop ${command.name()} ${command.usage()}`);
}

export function addSignalFlags(command: Command): Command {
  return withUsageLine(command)
    .addOption(scriptRepoOption())
    .option(
      '--wait [secs]',
      'look this often (default 30), and print PENDING when there is news',
      first(parseSeconds),
    )
    .option('--max <secs>', 'with --wait: print NONE after this long (default 1500)', first(parseSeconds))
    .addOption(new Option('--idle-after <n>').argParser(parseCount).hideHelp())
    .addOption(new Option('--inbox <folder>').hideHelp())
    .hook('preAction', () => {
      const { wait, max } = command.opts<SignalFlags>();
      if (max !== undefined && wait === undefined) command.error('error: --max needs --wait');
    });
}
