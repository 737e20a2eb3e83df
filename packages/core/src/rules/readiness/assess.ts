import { type Moment, type Note, type Owner, type Reason, whoseTurn } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import { type ConfigReading, DEFAULT_CONFIG } from '../config/config.ts';
import { type Conversation, readConversation } from '../protocol/conversation.ts';
import { mayCheckOut } from '../protocol/trust.ts';
import { type BaseStanding, baseStanding } from './base/trials.ts';
import { type Ci, judgeCi } from './ci.ts';
import { onContribution } from './contribution.ts';
import type { AssessOptions, Facts } from './facts.ts';
import { notesOn } from './notes.ts';
import { RULES } from './reasons/index.ts';
import { threadsToResolve } from './reasons/unresolved.ts';

export type { AssessOptions } from './facts.ts';

export interface Readiness {
  ready: boolean;
  /** The operator's when it is ready, and nobody's once it is merged. */
  turn: Owner | 'none';
  /** Empty exactly when it is ready. */
  reasons: Reason[];
}

export interface Assessment extends Readiness {
  notes: Note[];
  /** Threads, by their first comment, that code should resolve now. */
  threadsToResolve: number[];
  conversation: Conversation;
  ci: Ci;
  base: BaseStanding;
}

/** The one decision on whether a pull request is ready to merge. `now` is by the forge's clock. */
export function assess(
  snapshot: PullSnapshot,
  reading: ConfigReading,
  now: number,
  options: AssessOptions = {},
): Assessment {
  const config = 'config' in reading ? reading.config : DEFAULT_CONFIG;
  const moment: Moment = { now, gaps: options.gaps ?? [] };
  const conversation = readConversation(snapshot, config);
  const ci = judgeCi(snapshot, conversation, config, moment);
  const base = baseStanding({ snapshot, conversation, config });
  const facts: Facts = { snapshot, reading, config, conversation, ci, base, moment, options };
  const all = RULES.reduce<Reason[]>((earlier, rule) => earlier.concat(rule(facts, earlier)), []);
  const reasons = mayCheckOut(snapshot.pull, config) ? all : onContribution(facts, all);
  return {
    ready: reasons.length === 0,
    turn: snapshot.pull.state === 'merged' ? 'none' : whoseTurn(reasons),
    reasons,
    notes: notesOn(facts),
    threadsToResolve: threadsToResolve(facts, reasons),
    conversation,
    ci,
    base,
  };
}

/**
 * Says whether a pull request is ready to merge, whose turn it is, and each reason.
 *
 * @param reading The block of the default branch, from `parseConfig`.
 * @param now Epoch milliseconds by the forge's clock.
 */
export function assessReadiness(snapshot: PullSnapshot, reading: ConfigReading, now: number): Readiness {
  const { ready, turn, reasons } = assess(snapshot, reading, now);
  return { ready, turn, reasons };
}
