import { findResumable, oneLine, type Queue, readQueue } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError } from 'commander';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';
import { openSession, requireConfig } from '../session.ts';
import { first, parseName, scriptRepoOption, skipOption, withUsageLine } from '../signals/flags.ts';
import { asScript } from '../signals/run-signals.ts';

interface Flags {
  repo?: string;
  milestone?: string;
  inProgressLabel?: string;
  blockedLabel?: string;
  skip?: number[];
  clone?: string;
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
    asScript(context, 'pick-next', async () => context.print(await pickNext(context, flags))),
  );
}

async function pickNext(context: Context, flags: Flags): Promise<string> {
  const session = await openSession(context, flags);
  const config = await requireConfig(context, session);
  const { milestone, skip, clone } = flags;
  const { inProgressLabel = config.inProgressLabel, blockedLabel = config.blockedLabel } = flags;
  const rules = { ...config, inProgressLabel, blockedLabel };

  const unfinished = clone === undefined ? null : await findResumable(session.forge, rules, { clone, skip });
  if (unfinished) return `RESUME:${unfinished.issue} PR:${unfinished.pull}`;
  const queue = await readQueue(session.forge, rules, { milestone, skip, limit: 1 });
  for (const note of queue.notes) context.printError(`pick-next: ${note}`);
  return lineFor(queue);
}

function lineFor({ startable: [issue], milestone }: Queue): string {
  if (issue) return `ISSUE:${issue.number}`;
  if (milestone === null) return 'NONE';
  if (milestone.kind === 'move-on') return `MOVE_ON ${oneLine(milestone.title)}`;
  return `WAIT:${milestone.blocker} PR:${milestone.pull ?? 'none'}`;
}

function parseClone(text: string): string {
  if (/^[a-z\d][\w.-]*$/i.test(text)) return text;
  throw new InvalidArgumentError('Start with a letter or digit; after it, ".", "_" and "-" are allowed too.');
}
