import * as z from 'zod';
import { type Effect, warn } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { briefSchema } from '../../model/brief.ts';
import { botFindingSchema } from '../../ports/review-bot.ts';
import { EMPTY_LEDGER, ledgerSchema } from '../../rules/findings/ledger.ts';
import { checkoutSchema } from '../../work/checkout.ts';
import { launchRecordSchema } from '../../work/launch-records.ts';
import { released } from '../../work/lease.ts';
import { shipmentSchema } from '../../work/ship.ts';

const paths = z.array(z.string());

const roundSchema = z.object({
  id: z.string(),
  number: z.number(),
  /** The commit that was reviewed, and what it got. */
  head: z.string(),
  score: z.number().nullable(),
  sameScoreCount: z.number(),
  findings: z.array(botFindingSchema.extend({ claim: z.string() })),
  /** The keys of the operator's posts that the round acts on. */
  answers: z.array(z.string()),
  ledger: ledgerSchema,
  checkout: checkoutSchema,
  /** A checkout of the commit alone, for the gates, when the first one holds files that were not reported. */
  gateCheckout: checkoutSchema.nullable().default(null),
  brief: briefSchema.nullable(),
  /** What the agent has reported of its fixes, over all its tries. */
  files: paths,
  fixes: z.array(z.object({ id: z.string(), files: paths, note: z.string() })),
  summary: z.string(),
  /** Null until a try is reported. */
  shipment: shipmentSchema.nullable(),
  /** Set once the commit has been looked at: the ledger as it will be after the push. */
  change: z.object({ flags: z.array(z.string()), ledger: ledgerSchema }).nullable(),
  setbacks: z.array(z.object({ problem: z.string(), output: z.string() })),
  /** Why it ends without a push. */
  problem: z.string().nullable(),
  isBlocked: z.boolean().optional(),
  question: z.object({ question: z.string(), context: z.string(), replyWith: z.string() }).nullable(),
});

/** The rounds' part of a journal. Losing it costs a turn at most: the pull request has the counts. */
export const roundsSchema = z.object({
  round: roundSchema.nullable(),
  /** The round's launch records, as the forge should show them. */
  launches: z.array(launchRecordSchema),
  /** The findings of earlier rounds, with their lines as they are in `head`. */
  past: z.object({ head: z.string(), ledger: ledgerSchema }),
  /** Worktrees of rounds that are over. */
  spent: z.array(z.string()),
});

export type Round = z.infer<typeof roundSchema>;
export type Rounds = z.infer<typeof roundsSchema>;

export const NO_ROUNDS: Rounds = {
  round: null,
  launches: [],
  past: { head: '', ledger: EMPTY_LEDGER },
  spent: [],
};

export function withRound(rounds: Rounds, round: Round, change: Partial<Round>): Rounds {
  return { ...rounds, round: { ...round, ...change } };
}

/** Each round has its own, so that what one left unpushed is kept, and never gets into the next. */
export function worktreeOf({ id }: Round): string {
  return id;
}

export function gateWorktreeOf({ id }: Round): string {
  return `${id}-gates`;
}

export function endRound(rounds: Rounds, round: Round, effects: Effect[] = []): Act<Rounds> {
  const spent = round.checkout.phase === 'prepare' ? rounds.spent : [...rounds.spent, worktreeOf(round)];
  return act([...effects, ...clearingUp(round)], {
    ...rounds,
    round: null,
    launches: released(rounds.launches),
    spent,
  });
}

function clearingUp(round: Round): Effect[] {
  const { checkout, gateCheckout, files, shipment } = round;
  const effects: Effect[] = [];
  if (gateCheckout)
    effects.push({ type: 'remove', request: { name: gateWorktreeOf(round), leftovers: 'discard' } });
  if (checkout.phase === 'ready' && files.length > 0 && shipment?.phase !== 'pushed')
    effects.push(warn('work-kept', `what round ${round.number} did not push is kept in ${checkout.workdir}`));
  return effects;
}
