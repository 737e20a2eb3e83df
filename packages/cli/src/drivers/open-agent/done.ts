import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { type Submission, UNKNOWN_SPEND, UsageError } from '@agent-loop/core/internal';
import { readResultFile, turnFolder } from '@agent-loop/runtime';
import { type Clone, turnsRoot } from './clone.ts';
import { holding, LOCK_PATIENCE_MS, whileLocked } from './lock.ts';
import { reopen } from './loops.ts';
import { dismiss, isDismissal } from './ownership.ts';
import { findEngine } from './pass.ts';
import type { HandedTurn, SavedLoop } from './records.ts';
import type { Screen } from './screen.ts';
import { AT_WORK, patienceFor, watchWorker } from './watch.ts';

const REMEMBERED_RESULTS = 20;
/** File times come from a coarser clock than ours. */
const FILE_CLOCK_SLACK_MS = 20;

/** Takes the result in `path` for the open brief, and has the worker make the writes that follow from it. */
export async function handIn(clone: Clone, saved: SavedLoop, screen: Screen, path: string): Promise<void> {
  const file = await readResultFile(path);
  if (file === null)
    throw new UsageError(`there is no file ${path}: write your result there, then run this again`);
  const stamp = `${path} ${(await stat(path)).mtimeMs}`;
  const turn = await clone.records.turn.read();
  const isItsResult = turn !== null && (await isResultOf(turn, path, clone));

  if ((isItsResult && turn.isAccepted) || (await clone.records.accepted.read())?.includes(stamp)) {
    screen.say('This result was already accepted, so nothing was done.');
    return screen.sayNext();
  }
  if (!isItsResult) throw stale();
  if (file.kind === 'failed') throw refused(file.problem);
  await whileLocked(clone, LOCK_PATIENCE_MS, () => accept(clone, saved, turn, file.result, stamp));
  screen.say(`Accepted: ${turn.brief.title}`);

  const stop = await watchWorker(clone, screen, { saved, mode: 'finish', timeoutMs: patienceFor(saved) });
  // An ending or a failure stays on record, and `next` shows it with its exit code.
  if (stop.kind === 'error') screen.say(`The result is kept, but is not delivered yet: ${stop.message}`);
  if (isDismissal(stop)) dismiss(clone, stop, screen);
  else if (stop.kind === 'wait' && stop.reason === AT_WORK) screen.wait(stop.reason);
  else screen.sayNext();
}

/** One of our result files belongs to the brief of its folder. Any other must be newer than the brief. */
async function isResultOf(turn: HandedTurn, path: string, clone: Clone): Promise<boolean> {
  const folder = dirname(path);
  if (dirname(folder).endsWith(turnsRoot('/'))) {
    return basename(folder) === basename(turnFolder(turnsRoot(clone.cwd), turn.brief).path);
  }
  return (await stat(path)).mtimeMs + FILE_CLOCK_SLACK_MS >= turn.handedAt;
}

async function accept(
  clone: Clone,
  saved: SavedLoop,
  turn: HandedTurn,
  result: unknown,
  stamp: string,
): Promise<void> {
  const { records } = clone;
  const loop = await reopen(clone, saved);
  const submission = await holding(clone, loop, async (): Promise<Submission> => {
    const engine = findEngine(loop, await loop.agenda.due(() => false), turn);
    return engine ? engine.submit(turn.brief.id, result, UNKNOWN_SPEND) : { kind: 'stale' };
  });
  if (submission.kind === 'refused') throw refused(submission.problem);
  await records.status.delete();
  if (submission.kind === 'stale') throw stale();
  await records.turn.write({ ...turn, isAccepted: true });
  await records.accepted.write(
    [...((await records.accepted.read()) ?? []), stamp].slice(-REMEMBERED_RESULTS),
  );
}

function stale(): UsageError {
  return new UsageError(
    'this result is for a stale brief, so nothing was done: run `agent-loop next` for the open one',
  );
}

function refused(problem: string): UsageError {
  return new UsageError(
    `${problem}. The brief is still open: correct the file, then run the same command again`,
  );
}
