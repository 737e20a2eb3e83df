import type { Command } from 'commander';
import { type Context, describeReport } from '../context.ts';
import { enterClone } from '../drivers/open-agent/clone.ts';
import { dismiss, isDismissal, joinLoop, STOPPED, sessionOf } from '../drivers/open-agent/ownership.ts';
import { stopLoop } from '../drivers/open-agent/stop.ts';
import { sessionOption, withExample } from '../options.ts';

export function addStop(program: Command, context: Context): void {
  const command = program
    .command('stop')
    .description("end this clone's open loop, and release a claim that has no pull request")
    .addOption(sessionOption());
  withExample(command, 'agent-loop stop').action(async (flags: { session?: string }) => {
    const clone = await enterClone(context);
    const earlier = await clone.records.loop.read();
    if (earlier === null) return clone.print('No loop is open in this clone.');
    const saved = await joinLoop(clone, earlier, sessionOf(clone, flags));
    if (isDismissal(saved)) return dismiss(clone, saved, {});
    clone.reportTo({ report: (report) => clone.print(describeReport(report)) });
    await stopLoop(clone, saved);
    dismiss(clone, STOPPED, {});
  });
}
