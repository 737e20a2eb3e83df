import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { type WatchFlags, watch } from '../watch/watch.ts';

export function addWatch(program: Command, context: Context): void {
  const command = program
    .command('watch')
    .description('show the turns that run on this machine from their start, and follow them')
    .argument('[issue|pr]', 'only the turns on this one', parseNumber)
    .option('--json', 'print one JSON entry a line')
    .addOption(repoOption());
  withExample(command, 'agent-loop watch 12').action((number: number | undefined, flags: WatchFlags) =>
    watch(context, number, flags),
  );
}
