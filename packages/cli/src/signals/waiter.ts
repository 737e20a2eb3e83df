import { constants } from 'node:os';
import { EXIT, formatNone, LockHeldError, OutsideCallError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { recordsOf, type SignalRecord } from './records.ts';
import type { SignalSource } from './source.ts';

export interface Waiting {
  intervalMs: number;
  maxMs: number;
}

/** Prints `PENDING` as soon as the one-shot command has something new to say. It records nothing. */
export async function wait<State>(
  context: Context,
  source: SignalSource<State>,
  waiting: Waiting,
): Promise<void> {
  let release: () => Promise<void>;
  try {
    release = await context.store.lock(source.key);
  } catch (error) {
    if (!(error instanceof LockHeldError)) throw error;
    context.print(`WATCHER_RUNNING ${error.pid}`);
    context.exitCode = EXIT.lockHeld;
    return;
  }

  // Whoever reads the line may start the next waiter at once, so the lock goes first.
  const hasNews = await awaitNews(context, source, waiting).finally(release);
  if (context.signal.aborted) {
    context.exitCode = exitCodeAfterSignal(context.signal);
  } else {
    context.print(hasNews ? 'PENDING' : formatNone(context.clock.now()));
  }
}

async function awaitNews<State>(
  context: Context,
  source: SignalSource<State>,
  waiting: Waiting,
): Promise<boolean> {
  const { clock, signal } = context;
  const deadline = clock.now() + waiting.maxMs;
  const look = lookerFor(context, source);
  for (;;) {
    let nextAt = 0;
    try {
      if (await look()) return true;
    } catch (error) {
      if (signal.aborted) return false;
      // Dead credentials and refusals never clear by waiting, and `NONE` would hide them.
      if (!(error instanceof OutsideCallError) || error.failure !== 'transient') throw error;
      context.printError(`${new Date(clock.now()).toISOString()} pass failed, retrying: ${error.message}`);
      nextAt = error.retryAt ?? 0;
    }
    const now = clock.now();
    if (now >= deadline) return false;
    await clock.sleep(Math.min(Math.max(waiting.intervalMs, nextAt - now), deadline - now));
    if (signal.aborted) return false;
  }
}

/** A pass without news is carried forward in memory, until a one-shot run stores something newer. */
function lookerFor<State>(context: Context, source: SignalSource<State>): () => Promise<boolean> {
  const records = recordsOf(context, source);
  let lastStored = '';
  let carried: SignalRecord<State> = { state: null, standing: null };
  return async () => {
    const stored = await records.load();
    const asText = JSON.stringify(stored);
    if (asText !== lastStored) carried = stored;
    lastStored = asText;

    const { text, hasNews, state } = await source.pass(carried.state);
    if (text !== null && (hasNews || text !== carried.standing)) return true;
    if (state !== null) carried = { state, standing: text };
    return false;
  };
}

export function exitCodeAfterSignal({ reason }: AbortSignal): number {
  const signals: Record<string, number> = constants.signals;
  return 128 + (signals[String(reason)] ?? constants.signals.SIGTERM);
}
