import { readHistory } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { openSession, requireConfig } from '../session.ts';
import { withTranscripts } from '../watch/past-turns.ts';

interface LogFlags {
  repo?: string;
  json?: boolean;
  full?: boolean;
}

export function addLog(program: Command, context: Context): void {
  const command = program
    .command('log')
    .description('show each turn with its agent, brief, transcript, result, time and cost')
    .argument('<issue|pr>', 'its number', parseNumber)
    .option('--full', 'show briefs, transcripts and results whole')
    .option('--json', 'print one JSON object')
    .addOption(repoOption());
  withExample(command, 'agent-loop log 12').action((number: number, flags: LogFlags) =>
    log(context, number, flags),
  );
}

async function log(context: Context, number: number, flags: LogFlags): Promise<void> {
  const session = await openSession(context, flags);
  await session.forge.repository();
  const config = await requireConfig(context, session);
  const past = await readHistory({ forge: session.forge, store: context.store }, config, number);
  const history = await withTranscripts(past, context.home);
  if (flags.json) return context.print(JSON.stringify(history));
  const { historyLines } = await import('../status/history-lines.ts');
  const { show } = await import('../terminal/layout.ts');
  show(historyLines(history, flags.full === true), context);
}
