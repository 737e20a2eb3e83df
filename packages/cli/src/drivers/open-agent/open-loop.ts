import type { Agenda, Config, Engine, RuleFile, StoreKey } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';

/** All that the driver knows of a loop. */
export interface OpenLoop {
  agenda: Agenda;
  config: Config;
  /** Between two looks while `next --wait` waits. */
  intervalMs?: number;
  /** Held while the loop is worked on. */
  lockKey?: StoreKey;
  /** For an agenda that may not list an engine whose brief is open. */
  find?(key: StoreKey): Engine | null;
  /** For an agenda of many loops: why it is over, if it is. */
  ending?(): Promise<string | null>;
  /** The project's rule files, whose changes the agent is shown. */
  rules?(): Promise<RuleFile[]>;
  /** What `stop` gives up. */
  release?(): Promise<void>;
}

/**
 * Rebuilds a loop from its saved options. Every process calls it afresh, so it must not reset anything.
 * `startId` is the same for all the processes of one start.
 */
export type LoopOpener = (context: Context, options: unknown, startId: string) => Promise<OpenLoop>;
