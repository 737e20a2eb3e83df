import { type Command, InvalidArgumentError } from 'commander';
import type { Context } from '../context.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import type { ProveFlags } from '../prove/prove.ts';

export function addProve(program: Command, context: Context): void {
  const command = program
    .command('prove')
    .description("see whether a change's tests fail without it, with no model")
    .argument('[pr]', "a pull request's number (default: the commits of this branch)", parseNumber)
    .option('-b, --base <base>', 'what the change merges into (default: the default branch)')
    .option('--command <cmd>', 'a check that must fail without the change; may be repeated', collect)
    .option('--keeps <cmd>', 'a check that must pass before and after; may be repeated', collect)
    .option('--install <cmd>', "in place of the block's `install`")
    .option('--json', 'print one JSON object')
    .addOption(repoOption());
  withExample(command, 'agent-loop prove -b main --command "npm test -- slug"').action(
    async (number: number | undefined, flags: ProveFlags) => {
      const { prove } = await import('../prove/prove.ts');
      await prove(context, number, flags);
    },
  );
}

function collect(text: string, earlier: string[] = []): string[] {
  if (text.trim() === '') throw new InvalidArgumentError('Give a command.');
  return [...earlier, text.trim()];
}
