import {
  type ConfigReading,
  EXIT,
  formatNone,
  OutsideCallError,
  readConfig,
} from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { acceptConfig, type Session } from '../session.ts';
import type { SignalFlags } from './flags.ts';
import { recordsOf } from './records.ts';
import type { SignalSource } from './source.ts';
import { wait } from './waiter.ts';

const DEFAULT_INTERVAL_MS = 30_000;
const DEFAULT_MAX_MS = 1_500_000;

export async function runSignals<State>(
  context: Context,
  source: SignalSource<State>,
  flags: SignalFlags,
): Promise<void> {
  if (flags.wait !== undefined) {
    const intervalMs = flags.wait === true ? DEFAULT_INTERVAL_MS : flags.wait;
    return wait(context, source, { intervalMs, maxMs: flags.max ?? DEFAULT_MAX_MS });
  }
  const records = recordsOf(context, source);
  const before = await records.load();
  const { text, standing, state } = await source.pass(before.state);
  // Printed first: a crash in between repeats a signal, where the other order would lose it.
  await new Promise<void>((resolve, reject) => {
    context.stdout.write(`${text ?? formatNone(context.clock.now())}\n`, (error) => {
      if (error)
        reject(new OutsideCallError('the output was closed, so the signals stay undelivered', 'refused'));
      else resolve();
    });
  });
  const after = { state, standing };
  if (state !== null && JSON.stringify(after) !== JSON.stringify(before)) await records.save(after);
}

/** Protocol 0.2's callers expect a failed outside call as one line that starts with the script's name. */
export async function asScript(context: Context, name: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof OutsideCallError)) throw error;
    context.printError(`${name}: ${error.message.split('\n')[0]}`);
    context.exitCode = EXIT.outsideCall;
  }
}

/** Reads the block once a process, or for as long as it is unreadable. A wrong value is thrown. */
export function blockReader(context: Context, session: Session): () => Promise<ConfigReading> {
  let known: ConfigReading | undefined;
  return async () => {
    if (known) return known;
    const reading = await readConfig(session.forge);
    if (reading.kind === 'unreadable') return reading;
    await acceptConfig(context, session, reading);
    known = reading;
    return reading;
  };
}
