import {
  type Explanation,
  explainIssue,
  explainPull,
  readConfig,
  type SavedSnapshot,
  withBase,
} from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import { type Command, Option } from 'commander';
import type { Context } from '../context.ts';
import { loadSnapshot, saveSnapshot } from '../explain/snapshot-file.ts';
import { parseNumber, repoOption, withExample } from '../options.ts';
import { unnamedBotNotes } from '../review-bots/unnamed.ts';
import { acceptConfig, assessAt, openSession } from '../session.ts';
import { required } from '../signals/poll-source.ts';
import { readOnlooker } from '../status/onlooker.ts';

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
    .argument('[pr]', 'a pull request, or an issue', parseNumber)
    .option('--json', 'print one JSON object')
    .option('--save <file>', 'also record what the answer rests on')
    .addOption(new Option('--from <file>', 'replay such a record, offline').conflicts(['save', 'repo']))
    .addOption(repoOption());
  withExample(command, 'agent-loop explain 12 --save report.json').action(
    async (number: number | undefined, flags: Flags) => {
      let saved: SavedSnapshot | Explanation;
      if (number !== undefined && flags.from === undefined) saved = await readNow(context, number, flags);
      else if (number === undefined && flags.from !== undefined)
        saved = await loadSnapshot(context, flags.from);
      else command.error("error: give either a pull request's number or --from FILE");

      if (!('snapshot' in saved)) return print(context, saved, flags);
      if (flags.save !== undefined) await saveSnapshot(context, flags.save, saved);
      const { now, snapshot, reading } = saved;
      const explanation = explainPull(saved, {
        assess: (...args) => assessAt({ now, gaps: [] }, ...args),
        reviewBot: botFor,
      });
      if ('config' in reading) explanation.notes.push(...unnamedBotNotes(snapshot, reading.config));
      await print(context, explanation, flags);
    },
  );
}

/** An issue with no pull request has no snapshot to save, and is explained at once. */
async function readNow(context: Context, number: number, flags: Flags): Promise<SavedSnapshot | Explanation> {
  const session = await openSession(context, flags);
  const { forge, repo } = session;
  const [reading, found] = await Promise.all([readConfig(forge), forge.snapshot(number)]);
  const snapshot = found && 'config' in reading ? await withBase(forge, found, reading.config) : found;
  // A block that cannot be used is one of the reasons, and no failure of this command.
  if ('config' in reading) await acceptConfig(context, session, reading);
  const isIssue = snapshot === null && flags.save === undefined;
  const ofIssue = isIssue && (await explainIssue(forge, await readOnlooker(context, session), number));
  if (typeof ofIssue === 'number') return readNow(context, ofIssue, flags);
  return ofIssue || { reading, snapshot: required(snapshot, `${repo}#${number}`), now: forge.now() };
}

async function print(context: Context, explanation: Explanation, flags: Flags): Promise<void> {
  if (flags.json) return context.print(JSON.stringify(explanation));
  const { showExplanation } = await import('../explain/show-explanation.ts');
  showExplanation(explanation, context);
}
