import * as z from 'zod';
import type { StoredFormat } from '../ports/machine.ts';
import { BLANK_JOURNAL, type Journal, journalSchema } from './journal.ts';
import { BLANK_TURN } from './turn-state.ts';

const record = z.looseObject({});

const roundsV1 = z.object({
  round: z.looseObject({ id: z.string(), change: record.nullable() }).nullable(),
  launches: z.array(record),
  past: record,
  spent: z.array(z.string()),
});

/** Version 1 had two shapes: `run` kept `job` and `bot`, and `pr review` kept `rounds`. */
const journalV1 = z.union([
  z.looseObject({ job: record.nullable(), launches: z.array(record), bot: roundsV1.optional() }),
  z.looseObject({ rounds: roundsV1 }).transform(({ rounds, gate: _rerun, ...rest }) => ({
    ...rest,
    job: null,
    launches: [],
    bot: rounds,
  })),
]);

function fromV1(value: unknown): unknown {
  const { job, bot, launches, ...rest } = journalV1.parse(value);
  const turn = job && { ...BLANK_TURN, ...job, shipment: job.result ? job.shipment : null };
  const round = bot?.round && turnOfRound(bot.round, bot.launches.at(-1)?.branch);
  return {
    ...BLANK_JOURNAL,
    ...rest,
    turn: turn ?? round ?? null,
    launches: turn ? [...(bot?.launches ?? []), ...launches] : [...launches, ...(bot?.launches ?? [])],
    spent: (bot?.spent ?? []).map((name) => ({ name, leftovers: 'keep' })),
    past: bot?.past ?? BLANK_JOURNAL.past,
  };
}

function turnOfRound(stored: NonNullable<z.infer<typeof roundsV1>['round']>, branch: unknown): unknown {
  const {
    id,
    head,
    answers,
    checkout,
    gateCheckout = null,
    brief,
    shipment,
    setbacks,
    change,
    ...round
  } = stored;
  return {
    ...BLANK_TURN,
    ...{ id, head, answers, checkout, gateCheckout, brief, shipment, setbacks },
    role: 'executor',
    task: 'round',
    // A round takes these two from its pull request.
    branch: branch ?? '',
    base: '',
    scratch: [
      { name: id, leftovers: 'keep' },
      ...(gateCheckout ? [{ name: `${id}-gates`, leftovers: 'discard' }] : []),
    ],
    change: change && { isEmpty: false, flags: change.flags },
    round: { ...round, ledgerAfter: change?.ledger ?? null },
  };
}

export const JOURNAL_FORMAT: StoredFormat<Journal> = {
  version: 2,
  schema: journalSchema,
  migrations: { 1: fromV1 },
};
