import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';
import { openSession } from '../session.ts';
import { addSignalFlags, type SignalFlags, skipOption } from '../signals/flags.ts';
import { asScript, runSignals } from '../signals/run-signals.ts';
import { watchSource } from '../signals/watch-source.ts';

interface Flags extends SignalFlags {
  skip?: number[];
}

export function addPrQa(program: Command, context: Context): void {
  const command = program
    .command('pr-qa')
    .description("print QA's signals for all open pull requests")
    .addOption(skipOption());
  withExample(addSignalFlags(command), 'agent-loop pr-qa --repo owner/repo').action((flags: Flags) =>
    asScript(context, 'pr-qa', async () => {
      const session = await openSession(context, flags);
      await runSignals(context, watchSource(context, session, 'qa', { skip: flags.skip }), flags);
    }),
  );
}
