import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { parseNumber, parseSeconds, withExample } from '../options.ts';
import { openSession } from '../session.ts';
import { addSignalFlags, first, parseName, type SignalFlags } from '../signals/flags.ts';
import { pollSource } from '../signals/poll-source.ts';
import { asScript, runSignals } from '../signals/run-signals.ts';

interface Flags extends SignalFlags {
  pr: number;
  requireQa?: boolean;
  requireGate?: boolean;
  localCi?: string;
  localCiWindow?: number;
}

export function addPrPoll(program: Command, context: Context): void {
  const command = program
    .command('pr-poll')
    .description("print the executor's signals for one pull request")
    .usage('--pr <n> [options]')
    .requiredOption('--pr <n>', 'the pull request', first(parseNumber))
    .option('--require-qa', 'as `qa-gate: on`')
    .option('--require-gate', 'without CI, the approval must quote the gate')
    .option('--local-ci <context>', "the local runner's status context", first(parseName))
    .option(
      '--local-ci-window <secs>',
      'how long a head waits for that runner (default 300)',
      first(parseWindow),
    );
  withExample(addSignalFlags(command), 'agent-loop pr-poll --repo owner/repo --pr 12').action(
    (flags: Flags) =>
      asScript(context, 'pr-poll', async () => {
        const { requireQa, requireGate, localCi, localCiWindow: localCiWindowMs } = flags;
        const options = { requireQa, requireGate, localCi, localCiWindowMs };
        await runSignals(
          context,
          pollSource(context, await openSession(context, flags), flags.pr, options),
          flags,
        );
      }),
  );
}

function parseWindow(text: string): number {
  return text.trim() === '0' ? 0 : parseSeconds(text);
}
