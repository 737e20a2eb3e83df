import { resolve } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { enterClone } from '../drivers/open-agent/clone.ts';
import { handIn } from '../drivers/open-agent/done.ts';
import { dismiss, isDismissal, joinLoop, sessionOf } from '../drivers/open-agent/ownership.ts';
import { createScreen } from '../drivers/open-agent/screen.ts';
import { sessionOption, withExample } from '../options.ts';

export function addDone(program: Command, context: Context): void {
  const command = program
    .command('done')
    .description("in an open agent: hand in the open brief's result")
    .argument('<file>', 'one JSON object, in at most 1 MB')
    .addOption(sessionOption());
  withExample(command, 'agent-loop done result.json').action(
    async (file: string, flags: { session?: string }) => {
      const path = resolve(context.cwd, file);
      const clone = await enterClone(context, path);
      const earlier = await clone.records.loop.read();
      if (earlier === null) throw new UsageError('no brief is open in this clone: run `agent-loop next`');
      if (earlier.isStopped)
        throw new UsageError('this loop was stopped, so the brief is stale and nothing was done');
      const saved = await joinLoop(clone, earlier, sessionOf(clone, flags));
      if (isDismissal(saved)) return dismiss(clone, saved, {});
      await handIn(clone, saved, createScreen(clone, saved, {}), path);
    },
  );
}
