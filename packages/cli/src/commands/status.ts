import { type Command, Option } from 'commander';
import type { Context } from '../context.ts';
import { repoOption, withExample } from '../options.ts';
import { openSession } from '../session.ts';

interface StatusFlags {
  repo?: string;
  json?: boolean;
  watch?: boolean;
  all?: boolean;
}

export function addStatus(program: Command, context: Context): void {
  const command = program
    .command('status')
    .description('show what needs you, what is under way, and what it cost')
    .option('--watch', 'keep it up to date until Ctrl-C')
    .addOption(
      new Option('--all', 'every repository that this machine has run in').conflicts(['watch', 'repo']),
    )
    .option('--json', 'print one JSON object')
    .addOption(repoOption());
  withExample(command, 'agent-loop status --watch').action(async (flags: StatusFlags) => {
    const { showEveryStatus, showStatus, watchStatus } = await import('../status/show-status.ts');
    if (flags.all) return showEveryStatus(context, flags.json === true);
    const session = await openSession(context, flags);
    await (flags.watch ? watchStatus : showStatus)(context, session, flags.json === true);
  });
}
