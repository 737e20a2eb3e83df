import type { StoredFormat, StoreKey } from '@agent-loop/core/internal';

/** One look at the forge. */
interface Pass<State> {
  /** What to print; null for `NONE`. */
  text: string | null;
  /** What the next pass would print if nothing changed. */
  standing: string | null;
  /** False when `text` only repeats what stands. */
  hasNews: boolean;
  /** Null when there is nothing to record. */
  state: State | null;
}

/** What sets `pr-poll`, `pr-watch` and `pr-qa` apart. */
export interface SignalSource<State> {
  key: StoreKey;
  format: StoredFormat<State>;
  /** The state that protocol 0.2's script left; null when there is none. */
  readLegacy(): Promise<State | null>;
  /** Writes nothing. `state` is null on the first run. */
  pass(state: State | null): Promise<Pass<State>>;
}
