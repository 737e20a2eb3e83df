import type { Command } from 'commander';
import { approve } from '../approve/approve.ts';
import type { Context } from '../context.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';

export function addApprove(program: Command, context: Context): void {
  const command = program
    .command('approve')
    .description('approve what waits for you, such as a head whose check is refuted')
    .argument('<number>', 'an issue or a pull request', parseNumber)
    .addOption(repoOption());
  withExample(command, 'agent-loop approve 12').action((number: number, flags: { repo?: string }) =>
    approve(context, number, flags),
  );
}
