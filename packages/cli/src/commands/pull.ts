import { restartLine, rulesChangedLines } from '@agent-loop/core/internal';
import { pullRules } from '@agent-loop/runtime';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';
import { first, parseName, withUsageLine } from '../signals/flags.ts';
import { asScript } from '../signals/run-signals.ts';

interface Flags {
  start?: string;
  milestone?: string;
}

export function addPull(program: Command, context: Context): void {
  const command = program
    .command('pull')
    .description('fast-forward this branch, and print which rule files changed')
    .option('--start <command>', 'also print how to restart the session with this command', first(parseName))
    .option('--milestone <title>', 'with --start: the milestone to restart in', first(parseName));
  withExample(withUsageLine(command), 'agent-loop pull').action(async ({ start, milestone }: Flags) => {
    if (milestone !== undefined && start === undefined) command.error('error: --milestone needs --start');
    await asScript(context, 'pull', async () => {
      const { cwd, env, signal, reporter } = context;
      for (const line of rulesChangedLines(await pullRules({ cwd, env, signal }, reporter)))
        context.print(line);
    });
    if (start !== undefined) context.print(restartLine(start, milestone));
  });
}
