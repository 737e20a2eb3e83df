import { type PickOptions, pickNext } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError } from 'commander';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';
import { openSession, requireConfig } from '../session.ts';
import { first, parseName, scriptRepoOption, skipOption, withUsageLine } from '../signals/flags.ts';
import { asScript } from '../signals/run-signals.ts';

interface Flags extends PickOptions {
  repo?: string;
}

export function addPickNext(program: Command, context: Context): void {
  const command = program
    .command('pick-next')
    .description('print the next issue to work on')
    .addOption(scriptRepoOption())
    .option('--milestone <title>', 'pick within this milestone', first(parseName))
    .option('--in-progress-label <name>', "in place of the block's label", first(parseName))
    .option('--blocked-label <name>', "in place of the block's label", first(parseName))
    .addOption(skipOption('issues to pass over, or none'))
    .option('--clone <clone>', "first offer this clone's own unfinished pull requests", first(parseClone));
  withExample(withUsageLine(command), 'agent-loop pick-next --milestone "Version 2"').action((flags: Flags) =>
    asScript(context, 'pick-next', () => printPick(context, flags)),
  );
}

async function printPick(context: Context, flags: Flags): Promise<void> {
  const session = await openSession(context, flags);
  const { line, notes } = await pickNext(session.forge, await requireConfig(context, session), flags);
  for (const note of notes) context.printError(`pick-next: ${note}`);
  context.print(line);
}

function parseClone(text: string): string {
  if (/^[a-z\d][\w.-]*$/i.test(text)) return text;
  throw new InvalidArgumentError('Start with a letter or digit; after it, ".", "_" and "-" are allowed too.');
}
