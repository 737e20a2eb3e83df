// What each turn on this machine was told and what it answered. Only `agent-loop log` reads it.
import * as z from 'zod';
import { briefSchema } from '../model/brief.ts';
import { spendSchema } from '../ports/agents.ts';
import type { Store, StoredFormat } from '../ports/machine.ts';

const FOLDER = 'turn-log';
const KEPT_FOR_MS = 30 * 24 * 60 * 60_000;
const MAX_KEPT = 1000;

const loggedTurnSchema = z.object({
  /** The key of its loop's journal, which names the repository. */
  loop: z.array(z.string()),
  brief: briefSchema,
  /** Who was launched. An open agent has no name. */
  agent: z.string().optional(),
  startedAt: z.number(),
  endedAt: z.number(),
  spend: spendSchema,
  ending: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('result'), result: z.unknown() }),
    z.object({ kind: z.literal('failed'), problem: z.string() }),
    z.object({ kind: z.literal('interrupted') }),
    z.object({ kind: z.literal('turned-away') }),
  ]),
});

export type LoggedTurn = z.infer<typeof loggedTurnSchema>;

const FORMAT: StoredFormat<LoggedTurn> = { version: 1, schema: loggedTurnSchema };

/** Also removes the oldest turns. Logging one again replaces it. */
export async function logTurn(store: Store, turn: LoggedTurn): Promise<void> {
  const { brief, startedAt, endedAt } = turn;
  await store.write([FOLDER, [startedAt, brief.issue ?? 0, brief.pr ?? 0, brief.id].join('-')], FORMAT, turn);
  const names = await oldestFirst(store);
  const outdated = names.filter(
    (name, index) => index < names.length - MAX_KEPT || Number.parseInt(name, 10) < endedAt - KEPT_FOR_MS,
  );
  for (const name of outdated) await store.delete([FOLDER, name]);
}

/** The turns about any of these issues and pull requests, oldest first. */
export async function readTurnLog(store: Store, repo: string, numbers: number[]): Promise<LoggedTurn[]> {
  const names = (await oldestFirst(store)).filter((name) =>
    name
      .split('-')
      .slice(1, 3)
      .some((number) => numbers.includes(Number(number))),
  );
  const turns = await Promise.all(names.map((name) => store.read([FOLDER, name], FORMAT)));
  return turns.flatMap((turn) => (turn?.loop.includes(repo.toLowerCase()) ? turn : []));
}

async function oldestFirst(store: Store): Promise<string[]> {
  const names = await store.list([FOLDER]);
  return names.sort((left, right) => Number.parseInt(left, 10) - Number.parseInt(right, 10));
}
