import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { cancel } from '../operator/orders.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { openSession } from '../session.ts';

export function addCancel(program: Command, context: Context): void {
  const command = program
    .command('cancel')
    .description('end the running turn, keep its files and park the issue')
    .argument('<issue|pr>', 'its number', parseNumber)
    .addOption(repoOption());
  withExample(command, 'agent-loop cancel 12').action(async (number: number, flags: { repo?: string }) =>
    context.print(await cancel(context, await openSession(context, flags), number)),
  );
}
