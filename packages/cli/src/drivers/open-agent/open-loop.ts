import type { Agenda, Config, StoreKey } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';

/** All that the driver knows of a loop. */
export interface OpenLoop {
  agenda: Agenda;
  config: Config;
  /** Between two looks while `next --wait` waits. */
  intervalMs?: number;
  /** Held while the loop is worked on. */
  lockKey?: StoreKey;
  /** What `stop` gives up. */
  release?(): Promise<void>;
}

/** Rebuilds a loop from its saved options. Every process calls it afresh, so it must not reset anything. */
export type LoopOpener = (context: Context, options: unknown) => Promise<OpenLoop>;
