import { type Command, InvalidArgumentError } from 'commander';
import type { BoardFlags } from '../board/open-board.ts';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';

export function addBoard(program: Command, context: Context): void {
  const command = program
    .command('board')
    .description('open a page that holds every decision, with its evidence')
    .option(
      '--repo <owner/repo>',
      'show this repository; repeatable (default: all that this machine has run in)',
      collect,
    )
    .option(
      '--allow-host <name>',
      'also answer to this host name, for a tunnel; repeatable',
      (text, before?: string[]) => collect(parseHost(text), before),
    );
  withExample(addPageFlags(command), 'agent-loop board --port 4100').action(async (flags: BoardFlags) => {
    const { openBoard } = await import('../board/open-board.ts');
    await openBoard(context, flags);
  });
}

export function addPageFlags(command: Command): Command {
  return command
    .option('--port <number>', 'serve the board on this port of 127.0.0.1 (default: a free one)', parsePort)
    .option('--no-open', "print the board's address without opening a browser");
}

function collect(text: string, before: string[] = []): string[] {
  return [...before, text];
}

function parsePort(text: string): number {
  if (/^\s*\d{1,5}\s*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Write a number from 0 to 65535.');
}

/** People paste the tunnel's whole address. */
function parseHost(text: string): string {
  const address = text.includes('://') ? text.trim() : `https://${text.trim()}`;
  if (URL.canParse(address) && !text.includes('*')) return new URL(address).host;
  throw new InvalidArgumentError('Write one host name, such as board.example.com.');
}
