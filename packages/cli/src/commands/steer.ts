import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { steer } from '../operator/orders.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { openSession } from '../session.ts';

export function addSteer(program: Command, context: Context): void {
  const command = program
    .command('steer')
    .description('post your words, and start the running turn again with them')
    .argument('<issue|pr>', 'its number', parseNumber)
    .argument('<text...>', 'what the agent should do')
    .addOption(repoOption());
  withExample(command, 'agent-loop steer 12 "Use the parser that we already have"').action(
    async (number: number, words: string[], flags: { repo?: string }) =>
      context.print(await steer(context, await openSession(context, flags), number, words.join(' '))),
  );
}
