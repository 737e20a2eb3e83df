// What the engine stores for one loop.
import * as z from 'zod';
import { briefSchema } from '../model/brief.ts';
import type { StoredFormat } from '../ports/machine.ts';
import type { Ports } from '../ports/ports.ts';
import { migrationsWithin } from '../rules/stored/records.ts';
import type { Loop } from './loop.ts';
import { type Unseen, unseenSchema } from './unseen-writes.ts';

const openTurnSchema = z.object({
  brief: briefSchema,
  openedAt: z.number(),
  launchedAt: z.number().nullable(),
  agent: z.string().optional(),
});
export type OpenTurn = z.infer<typeof openTurnSchema>;

export interface State<Journal> {
  journal: Journal;
  turn: OpenTurn | null;
  /** Why the open turn's first result was refused. */
  refusal: { briefId: string; problem: string } | null;
  unseen?: Unseen;
}

/** zod compiles a schema at its first use, so each is made once. */
const stateFormats = new WeakMap<object, StoredFormat<unknown>>();

function stateFormat<Journal>(format: StoredFormat<Journal>): StoredFormat<State<Journal>> {
  const known = stateFormats.get(format.schema);
  if (known) return known as StoredFormat<State<Journal>>;
  const refusal = z.object({ briefId: z.string(), problem: z.string() }).nullable();
  const schema = z.object({
    journal: format.schema,
    turn: openTurnSchema.nullable(),
    refusal,
    unseen: unseenSchema.optional(),
  });
  const made = { version: format.version, schema, migrations: migrationsWithin('journal', format) };
  stateFormats.set(format.schema, made);
  return made;
}

/** The journal of a loop as the engine stored it, for commands that only look. */
export async function readJournal<Journal>(
  loop: Pick<Loop<unknown, Journal>, 'key' | 'format'>,
  store: Ports['store'],
): Promise<Journal | null> {
  return (await store.read(loop.key, stateFormat(loop.format)))?.journal ?? null;
}

interface StoredState<Journal> {
  load(): Promise<State<Journal>>;
  /** Writes only what differs from `before`, and keeps no record of a state in which nothing has happened. */
  save(before: State<Journal>, after: State<Journal>): Promise<State<Journal>>;
}

export function storedState<Journal>(
  { key, format, blank: journal }: Pick<Loop<unknown, Journal>, 'key' | 'format' | 'blank'>,
  store: Ports['store'],
): StoredState<Journal> {
  const blank: State<Journal> = { journal, turn: null, refusal: null };
  return {
    load: async () => (await store.read(key, stateFormat(format))) ?? blank,
    async save(before, after) {
      if (isSame(before, after)) return after;
      if (isSame(after, blank)) await store.delete(key);
      else await store.write(key, stateFormat(format), after);
      return after;
    },
  };
}

/** As JSON sees it, so a field that is undefined is absent. Most of two states is the very same objects. */
function isSame(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (!isObject(left) || !isObject(right) || Array.isArray(left) !== Array.isArray(right)) return false;
  const agree = (name: string): boolean => isSame(left[name], right[name]);
  return Object.keys(left).every(agree) && Object.keys(right).every((name) => name in left || agree(name));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
