import type { Brief } from '../model/brief.ts';
import type { Role } from '../model/roles.ts';
import type { Spend } from '../ports/agents.ts';
import type { StoredFormat, StoreKey } from '../ports/machine.ts';
import type { Ports } from '../ports/ports.ts';
import type { TaskResult } from '../tasks/results.ts';
import type { Effect, OutcomeOf } from './effects.ts';

/** Effects run in order, then the journal is stored. A crash in between repeats them, so each must bear that. */
export interface Act<Journal> {
  kind: 'act';
  effects: Effect[];
  /** The next journal, from the outcome of the last effect. */
  record: (outcome: unknown) => Journal;
  /** Set on slow work done for a role, which waits until the driver admits that role. */
  work?: Work;
}

export interface Work {
  role: Role;
  /** `start` leads to a launch, so limits on spend and time apply. `finish` delivers one that is paid for. */
  stage: 'start' | 'finish';
}

export interface Wait {
  kind: 'wait';
  reason: string;
  /** When to look again even though nothing was seen to change; null when only a change can help. */
  until: number | null;
  /** True when it will be over in moments, so the work is not idle yet. */
  isBusy: boolean;
  /** `closely`: what ends it shows in no list of changes. `ready`: a change would make our word wrong. */
  watch?: 'closely' | 'ready';
  /** Other issues whose change may end it. */
  about?: number[];
}

export interface End<Ending = unknown> {
  kind: 'end';
  exitCode: number;
  /** For people, and the same for `--json`. */
  text: string;
  ending: Ending;
}

/** A brief for an agent to work on. */
export interface Handout {
  kind: 'turn';
  brief: Brief;
}

export type Step<Journal, Ending = unknown> = Act<Journal> | Handout | Wait | End<Ending>;

/** Where `advance` stopped. `held` means that the driver did not admit the work. */
export type Halt<Ending = unknown> = Handout | Wait | End<Ending> | { kind: 'held'; work: Work };

export type Admit = (work: Work) => boolean | Promise<boolean>;

export type Acceptance<Journal> = { journal: Journal } | { problem: string };

/** A loop reads, decides and accepts. It does not know who drives it, and keeps nothing in memory. */
export interface Loop<Snapshot = unknown, Journal = unknown, Ending = unknown, Needs extends Ports = Ports> {
  /** Where its journal is stored. */
  key: StoreKey;
  format: StoredFormat<Journal>;
  /** The journal before anything has happened. A journal equal to it is not stored. */
  blank: Journal;
  read(ports: Needs, journal: Journal): Promise<Snapshot>;
  /** Pure. Whether a snapshot still serves after a step that changed only the journal. Saves a read. */
  stillServes?(snapshot: Snapshot, journal: Journal): boolean;
  /** Adds to a fresh snapshot what this journal calls for besides. Saves reading all of it again. */
  complete?(ports: Needs, snapshot: Snapshot, journal: Journal): Promise<Snapshot>;
  /** Pure. It must return the same turn until that turn is accepted or no longer wanted. */
  decide(snapshot: Snapshot, journal: Journal, now: number): Step<Journal, Ending>;
  /** Pure. After a second refused result the engine hands in `blocked`, which must be accepted. */
  accept(journal: Journal, brief: Brief, result: TaskResult): Acceptance<Journal>;
  /** Pure. Told of every launch that ended, before `accept`. A provider's refusal does not count. */
  charge?(journal: Journal, launch: { spend: Spend; counts: boolean; wasCutShort?: boolean }): Journal;
  /** Pure. Why the agent that is running should be ended now; null when it should go on. */
  reasonToCallOff?(snapshot: Snapshot, journal: Journal): string | null;
  /** Pure. Told that the forge or git refused an effect for good. Without it, the refusal is thrown. */
  refused?(journal: Journal, problem: string): Journal;
}

/** Do these, then go on with this journal. */
export function act<Journal>(effects: Effect[], journal: Journal, work?: Work): Act<Journal> {
  return { kind: 'act', effects, record: () => journal, work };
}

/** Do these, the last for its outcome, then go on with the journal made from that. */
export function ask<Journal, Asked extends Effect>(
  effects: [...Effect[], Asked],
  record: (outcome: OutcomeOf<Asked>) => Journal,
  work?: Work,
): Act<Journal> {
  return { kind: 'act', effects, record: (outcome) => record(outcome as OutcomeOf<Asked>), work };
}
