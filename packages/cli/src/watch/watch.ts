import { parseRemote } from '@agent-loop/github';
import {
  findCheckout,
  isRunnerAlive,
  listTranscripts,
  readTranscript,
  type StoredTranscript,
  type TranscriptEntry,
} from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { readCheckoutConfig } from '../session.ts';
import { localTime } from '../terminal/times.ts';
import { entryLines } from './entry-lines.ts';

const INTERVAL_MS = 200;

export interface WatchFlags {
  repo?: string;
  json?: boolean;
}

/** Follows each running turn, its gates and the turns that come straight after. It sends no request. */
export async function watch(context: Context, number: number | undefined, flags: WatchFlags): Promise<void> {
  const { home, clock, signal } = context;
  const isHere = await turnsHere(context, flags);
  const numbers = number === undefined ? undefined : [number];
  const seen = new Set<string>();
  const offsets = new Map<StoredTranscript, number>();
  let shown: StoredTranscript | undefined;

  function show(turn: StoredTranscript, entries: TranscriptEntry[]): void {
    const { issue, pr, role, title, agent, startedAt } = turn;
    if (flags.json)
      for (const entry of entries) context.print(JSON.stringify({ ...entry, issue, pr, role, agent }));
    else {
      if (shown !== turn) context.print(`${role}: ${title}, by ${agent}, ${localTime(startedAt)}`);
      for (const line of entries.flatMap(entryLines)) context.print(`  ${line}`);
    }
    shown = turn;
  }

  for (let isFirstLook = true; !signal.aborted; isFirstLook = false) {
    const wasFollowing = offsets.size > 0;
    for (const turn of await listTranscripts(home, { numbers, except: seen })) {
      seen.add(turn.name);
      if (isHere(turn) && (!isFirstLook || (await isRunning(home, turn)))) offsets.set(turn, 0);
    }
    // After the last has closed, one more look finds the turn that took its place.
    if (offsets.size === 0 && !wasFollowing) break;
    for (const [turn, from] of offsets) {
      const isAlive = isRunnerAlive(turn);
      const { entries, offset } = await readTranscript(home, turn.name, from);
      if (from === 0 || entries.length > 0) show(turn, entries);
      if (isAlive && entries.at(-1)?.kind !== 'closed') offsets.set(turn, offset);
      else offsets.delete(turn);
    }
    if (offsets.size > 0) await clock.sleep(INTERVAL_MS);
  }
  if (signal.aborted) return;
  const subject = number === undefined ? '' : ` on #${number}`;
  const say = flags.json ? context.printError : context.print;
  say(
    `No turn is running${subject} on this machine${shown ? ' now' : ''}. \`agent-loop log ${number ?? 'N'}\` shows the past ones.`,
  );
}

async function isRunning(home: string, turn: StoredTranscript): Promise<boolean> {
  return isRunnerAlive(turn) && (await readTranscript(home, turn.name)).entries.at(-1)?.kind !== 'closed';
}

/** The turns of this repository or in this checkout; outside any, all of them. */
async function turnsHere(context: Context, flags: WatchFlags): Promise<(turn: StoredTranscript) => boolean> {
  const checkout = await findCheckout(context.cwd, context.env);
  const local = await readCheckoutConfig(checkout);
  const named = flags.repo?.trim() ?? ('config' in local ? local.config.repo : null);
  const repo = named ?? parseRemote(checkout?.originUrl ?? '')?.repo;
  if (!repo && !checkout) return () => true;
  return ({ loop, workdir }) => workdir === checkout?.root || loop.includes(repo?.toLowerCase() ?? '');
}
