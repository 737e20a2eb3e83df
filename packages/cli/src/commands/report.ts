import { DAY_MS, parseDuration } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Context } from '../context.ts';
import { repoOption, withExample } from '../options.ts';
import { openSession, requireConfig } from '../session.ts';
import { show } from '../terminal/layout.ts';

const MAX_DAYS = 365;

interface ReportFlags {
  repo?: string;
  since: number;
  json?: boolean;
}

export function addReport(program: Command, context: Context): void {
  const command = program
    .command('report')
    .description('show outcomes and spend, by day and by agent')
    .addOption(
      new Option('--since <duration>', 'how far to look back')
        .argParser(parsePeriod)
        .default(7 * DAY_MS, '7d'),
    )
    .option('--json', 'print one JSON object')
    .addOption(repoOption());
  withExample(command, 'agent-loop report --since 24h').action(async (flags: ReportFlags) => {
    const { readWorkReport } = await import('../report/read-work-report.ts');
    const { reportLines } = await import('../report/report-lines.ts');
    const session = await openSession(context, flags);
    const report = await readWorkReport(context, session, await requireConfig(context, session), flags.since);
    if (flags.json) context.print(JSON.stringify(report));
    else show(reportLines(report), context);
  });
}

function parsePeriod(text: string): number {
  const ms = parseDuration(text);
  if (ms && ms <= MAX_DAYS * DAY_MS) return ms;
  throw new InvalidArgumentError(
    `Give a duration with its unit, such as 12h or 7d, of at most ${MAX_DAYS} days.`,
  );
}
