import { type Command, InvalidArgumentError } from 'commander';
import { approve } from '../approve/approve.ts';
import type { Context } from '../context.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';

export function addApprove(program: Command, context: Context): void {
  const command = program
    .command('approve')
    .description("approve what waits for you, such as a plan or a contributor's pull request")
    .argument('<number>', 'an issue or a pull request', parseNumber)
    .argument('[commit]', 'approve only if this is still its head', parseCommit)
    .addOption(repoOption());
  withExample(command, 'agent-loop approve 12').action(
    (number: number, commit: string | undefined, flags: { repo?: string }) =>
      approve(context, number, commit, flags),
  );
}

function parseCommit(text: string): string {
  const commit = text.trim().toLowerCase();
  if (!/^[\da-f]{7,64}$/.test(commit))
    throw new InvalidArgumentError("Give a commit's id, of 7 digits or more.");
  return commit;
}
