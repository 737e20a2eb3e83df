// What one runner remembers of one job. Losing it costs a turn at most: the forge has the counts.

import * as z from 'zod';
import { type Effect, warn } from '../engine/effects.ts';
import { type Act, act } from '../engine/loop.ts';
import { EMPTY_LEDGER, ledgerSchema } from '../rules/findings/ledger.ts';
import { launchRecordSchema } from './launch-records.ts';
import { released } from './lease.ts';
import { keptProofSchema } from './proof/state.ts';
import {
  isPaidFor,
  type Round,
  type RoundTurn,
  type Turn,
  turnSchema,
  worktreeNameSchema,
} from './turn-state.ts';

export const journalSchema = z.object({
  turn: turnSchema.nullable(),
  /** The launch records of that turn, as the forge should show them. */
  launches: z.array(launchRecordSchema),
  /** Worktrees of turns that are over. */
  spent: z.array(worktreeNameSchema),
  /** Why the job is being parked, until that has been posted. */
  park: z.string().nullable(),
  /** What the forge or git refused, and how many refusals there have been since. */
  trouble: z.object({ problem: z.string(), count: z.number(), toldIn: z.string().nullable() }).nullable(),
  pull: z.number().nullable(),
  hasWorktrees: z.boolean(),
  /** How often we have posted a claim that has not shown since, and when last. */
  claimed: z.object({ count: z.number(), at: z.number() }).nullable(),
  /** How often in a row the head was not to be found on `origin`, and when last. */
  misses: z.object({ count: z.number(), at: z.number() }).nullable(),
  laggingSince: z.number().nullable(),
  /** The state for which we last set the needs-operator label of a thread that a 0.2 agent shares. */
  labelledFor: z.string().nullable(),
  /** The start and head for which `MERGE_READY` was printed. */
  announced: z.string().nullable(),
  /** The bot's findings of earlier rounds, with their lines as they are in `head`. */
  past: z.object({ head: z.string(), ledger: ledgerSchema }),
  proof: keptProofSchema.optional(),
  /** The command that the next four belong to. Another one tries afresh. */
  startId: z.string(),
  /** The issue takes no comment of ours, so it gets no copy of the lease. */
  isCopyRefused: z.boolean().optional(),
  wait: z.object({ about: z.string(), since: z.number() }).nullable(),
  /** The head on which `gate` has failed. */
  gateFailedOn: z.string().nullable(),
  refusal: z.string().nullable(),
  /** Set before the merge is asked for, so that a restart still tells of it and deletes the branch. */
  merging: z
    .object({ head: z.string(), why: z.string(), isAnyway: z.boolean(), isTold: z.boolean() })
    .nullable(),
});

export type Journal = z.infer<typeof journalSchema>;

export const BLANK_JOURNAL: Journal = {
  turn: null,
  launches: [],
  spent: [],
  park: null,
  trouble: null,
  pull: null,
  hasWorktrees: false,
  claimed: null,
  misses: null,
  laggingSince: null,
  labelledFor: null,
  announced: null,
  past: { head: '', ledger: EMPTY_LEDGER },
  startId: '',
  wait: null,
  gateFailedOn: null,
  refusal: null,
  merging: null,
};

export function withTurn(journal: Journal, turn: Turn, changes: Partial<Turn>): Journal {
  return { ...journal, turn: { ...turn, ...changes } };
}

export function withRound(journal: Journal, turn: RoundTurn, changes: Partial<Round>): Journal {
  return withTurn(journal, turn, { round: { ...turn.round, ...changes } });
}

export function withoutTurn(journal: Journal): Journal {
  const spent = [...journal.spent, ...(journal.turn?.scratch ?? [])];
  return { ...journal, turn: null, launches: released(journal.launches), spent };
}

export function endTurn(journal: Journal, effects: Effect[] = []): Act<Journal> {
  const { round, checkout, shipment } = journal.turn ?? {};
  const warnings =
    round && round.files.length > 0 && checkout?.phase === 'ready' && shipment?.phase !== 'pushed'
      ? [warn('work-kept', `what round ${round.number} did not push is kept in ${checkout.workdir}`)]
      : [];
  return act([...effects, ...warnings], withoutTurn(journal));
}

export function parkFor(journal: Journal, reason: string): Act<Journal> {
  return act([], { ...withoutTurn(journal), park: reason });
}

/** A refusal is never the agent's fault: what is paid for is kept, and the operator gets the cause. */
export function withTrouble(journal: Journal, problem: string): Journal {
  const { turn, trouble, launches } = journal;
  const rest = turn && isPaidFor(turn) ? { ...journal, launches: released(launches) } : withoutTurn(journal);
  return trouble
    ? { ...rest, trouble: { ...trouble, count: trouble.count + 1 } }
    : { ...rest, park: journal.park ?? problem, trouble: { problem, count: 1, toldIn: null } };
}
