import {
  type Assessment,
  assessUnderPrReview,
  DEFAULT_CONFIG,
  explain,
  readConfig,
  type SavedSnapshot,
} from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import { type Command, Option } from 'commander';
import type { Context } from '../context.ts';
import { loadSnapshot, saveSnapshot } from '../explain/snapshot-file.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { unnamedBotNotes } from '../review-bots/unnamed.ts';
import { acceptConfig, assessAt, openSession } from '../session.ts';
import { required } from '../signals/poll-source.ts';

interface Flags {
  repo?: string;
  json?: boolean;
  save?: string;
  from?: string;
}

export function addExplain(program: Command, context: Context): void {
  const command: Command = program
    .command('explain')
    .description('say whether a pull request is ready, whose turn it is, and why')
    .argument('[pr]', "the pull request's number", parseNumber)
    .option('--json', 'print one JSON object')
    .option('--save <file>', 'also record what the answer rests on')
    .addOption(new Option('--from <file>', 'replay such a record, offline').conflicts(['save', 'repo']))
    .addOption(repoOption());
  withExample(command, 'agent-loop explain 12 --save report.json').action(
    async (number: number | undefined, flags: Flags) => {
      let saved: SavedSnapshot;
      if (number !== undefined && flags.from === undefined) saved = await readNow(context, number, flags);
      else if (number === undefined && flags.from !== undefined)
        saved = await loadSnapshot(context, flags.from);
      else command.error("error: give either a pull request's number or --from FILE");

      if (flags.save !== undefined) await saveSnapshot(context, flags.save, saved);
      const { now, snapshot, reading } = saved;
      const moment = { now, gaps: [] };
      const bot = botFor('config' in reading ? reading.config : DEFAULT_CONFIG);
      const assessment =
        assessUnderPrReview(bot, snapshot, reading, moment) ?? assessAt(moment, snapshot, reading);
      await print(context, saved, assessment, flags);
    },
  );
}

async function readNow(context: Context, number: number, flags: Flags): Promise<SavedSnapshot> {
  const session = await openSession(context, flags);
  const { forge, repo } = session;
  const [reading, snapshot] = await Promise.all([readConfig(forge), forge.snapshot(number)]);
  // A block that cannot be used is one of the reasons, and no failure of this command.
  if ('config' in reading) await acceptConfig(context, session, reading);
  return { reading, snapshot: required(snapshot, `${repo}#${number}`), now: forge.now() };
}

async function print(
  context: Context,
  saved: SavedSnapshot,
  assessment: Assessment,
  flags: Flags,
): Promise<void> {
  const explanation = explain(saved, assessment);
  if ('config' in saved.reading)
    explanation.notes.push(...unnamedBotNotes(saved.snapshot, saved.reading.config));
  if (flags.json) return context.print(JSON.stringify(explanation));
  const { showExplanation } = await import('../explain/show-explanation.ts');
  showExplanation(explanation, context);
}
