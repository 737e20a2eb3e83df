import type { Engine } from './engine.ts';
import type { Admit, Halt } from './loop.ts';

/** The loops that a driver works through: one for a review loop, one per issue for the main job. */
export interface Agenda {
  /** The engines worth advancing now, most urgent first. Held work is left out unless `wouldAdmit` says yes. */
  due(wouldAdmit?: Admit): Promise<Engine[]>;
  /** Where an engine last stopped, or null when it failed, so that the agenda knows when it is due again. */
  note(engine: Engine, halt: Halt | null): void;
  /** Whether the work of an engine that is running has changed since this was last asked. */
  takeChange?(engine: Engine): boolean;
  /** True while something that is not due now will be within moments, so the work is not idle yet. */
  isBusy(): boolean;
  /** A look that costs next to nothing at whether `due` has something new to say. */
  hasNews?(): Promise<boolean>;
  /** How many such looks it can afford between two ticks. Default 1. */
  peeks?(): number;
  /** True when the first `end` is the end of the whole agenda. */
  readonly isSingle: boolean;
}

/** An agenda of one loop, which is looked at on every tick. */
export function single(engine: Engine): Agenda {
  return { due: async () => [engine], note: () => {}, isBusy: () => true, isSingle: true };
}
