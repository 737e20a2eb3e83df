import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Config, ConfigReading } from '../../rules/config/config.ts';
import { type Assessment, assess } from '../../rules/readiness/assess.ts';

/** What a signal rests on, apart from the pull request. */
export interface SignalContext {
  reading: ConfigReading;
  /** By the forge's clock. */
  now: number;
  /** For a caller that knows more than the snapshot says, such as when the machine slept. */
  assess?(snapshot: PullSnapshot, reading: ConfigReading): Assessment;
}

/** What one run has to say, and what to remember once it has been said. */
export interface Delivery<Signal, Cursor> {
  signals: Signal[];
  /** Store it after the signals have been delivered, never before, and hand it to the next run. */
  cursor: Cursor;
  /** False when the signals only repeat what still stands. */
  hasNews: boolean;
}

export function assessIn(
  context: SignalContext,
  snapshot: PullSnapshot,
  reading: ConfigReading = context.reading,
): Assessment {
  return context.assess?.(snapshot, reading) ?? assess(snapshot, reading, context.now);
}

export function configOf(reading: ConfigReading): Config | null {
  return 'config' in reading ? reading.config : null;
}
