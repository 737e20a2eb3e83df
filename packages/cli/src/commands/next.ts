import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { enterClone } from '../drivers/open-agent/clone.ts';
import { type NextRequest, showNext } from '../drivers/open-agent/next.ts';
import { runWorker, WORKER_COMMAND } from '../drivers/open-agent/worker.ts';
import { parseNumber, parseRole, parseSeconds, repoOption, sessionOption, withExample } from '../options.ts';
import { parseName, skipOption } from '../signals/flags.ts';

export function addNext(program: Command, context: Context): void {
  const command = program
    .command('next')
    .description('in an open agent: print the next brief for this clone')
    .argument('[issue|pr]', 'work only on this one', parseNumber)
    .option('--role <role>', "default: the clone's role", parseRole)
    .option('--milestone <title>', 'pick from this milestone, then from the next', parseName)
    .addOption(skipOption('issues and pull requests to leave alone'))
    .option('--wait', "wait for a brief, for as long as the tool's shell allows")
    .option('--max <secs>', 'print WAIT after this long at the latest', parseSeconds)
    .option('--interval <secs>', 'with --wait: seconds between two looks', parseSeconds)
    .option('--start', 'start afresh, and take the clone from any other session')
    .option('--model <id>', "at a start: the agent's model, to compare with `models`", parseName)
    .option('--effort <level>', "at a start: the agent's effort", parseName)
    .addOption(sessionOption())
    .option('--json', 'print one JSON object')
    .addOption(repoOption());
  withExample(command, 'agent-loop next --wait').action(
    async (number: number | undefined, flags: NextRequest) =>
      showNext(await enterClone(context), { ...flags, only: number === undefined ? undefined : [number] }),
  );

  program
    .command(`${WORKER_COMMAND} <plan>`, { hidden: true })
    .action(async (plan: string) => runWorker(await enterClone(context), plan));
}
