// No process of an open agent lives long, so all that they know of each other is in these records.
import { randomUUID } from 'node:crypto';
import { briefSchema, type Report, roleSchema, type Store, type StoreKey } from '@agent-loop/core/internal';
import * as z from 'zod';

const loopSchema = z.object({
  /** New at each start, so that what an earlier worker leaves behind is not taken for this loop's. */
  id: z.string(),
  name: z.string(),
  options: z.unknown(),
  /** Null in a review loop, whose every turn is this agent's. */
  role: roleSchema.nullable(),
  /** The user's arguments, for the restart line. */
  args: z.array(z.string()),
  /** The role that the clone's marker named at the start. */
  marker: roleSchema.nullable(),
  /** The agent session that has the loop now. */
  session: z.string(),
  isStopped: z.boolean(),
});

const turnSchema = z.object({
  engineKey: z.array(z.string()),
  brief: briefSchema,
  handedAt: z.number(),
  isAccepted: z.boolean(),
});

const stopSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('turn') }),
  z.object({ kind: z.literal('wait'), reason: z.string() }),
  z.object({ kind: z.literal('end'), exitCode: z.number(), text: z.string(), ending: z.unknown() }),
  z.object({ kind: z.literal('error'), exitCode: z.number(), message: z.string(), mayClear: z.boolean() }),
]);

const statusSchema = z.object({
  loopId: z.string(),
  at: z.number(),
  /** False when the pass only delivered a result, and so cannot say that there is nothing to do. */
  hasLooked: z.boolean(),
  stop: stopSchema,
});
const rulesSchema = z.array(z.object({ path: z.string(), text: z.string() }));
const reportSchema = z.object({
  level: z.enum(['info', 'warning', 'signal']),
  event: z.string(),
  number: z.number().optional(),
  message: z.string(),
});

export type SavedLoop = z.infer<typeof loopSchema>;
export type HandedTurn = z.infer<typeof turnSchema>;
/** Where a worker's last pass stopped. */
export type Stop = z.infer<typeof stopSchema>;

interface Slot<Value> {
  read(): Promise<Value | null>;
  write(value: Value): Promise<void>;
  delete(): Promise<void>;
}

export interface Records {
  loop: Slot<SavedLoop>;
  turn: Slot<HandedTurn>;
  status: Slot<z.infer<typeof statusSchema>>;
  /** The path and file time of the last results that were taken, so that a repeat is known as one. */
  accepted: Slot<string[]>;
  /** The newest `next`. An older one that still waits gives way to it. */
  caller: Slot<string>;
  /** The rule files as the agent last had them. */
  rules: Slot<z.infer<typeof rulesSchema>>;
  /** Held by whichever process works on the loop. */
  lockKey: StoreKey;
  /** A worker has no terminal, so its reports wait here for the next command that has one. */
  post(report: Report, at: number): Promise<void>;
  /** A report is removed only after it was shown. */
  deliver(show: (report: Report) => void): Promise<void>;
}

export function recordsOf(store: Store, root: string): Records {
  const base = ['open-agent', root];
  function slot<Value>(schema: z.ZodType<Value>, ...name: string[]): Slot<Value> {
    const key = [...base, ...name];
    const format = { version: 1, schema };
    return {
      read: () => store.read(key, format),
      write: (value) => store.write(key, format, value),
      delete: () => store.delete(key),
    };
  }

  let posted = 0;
  return {
    loop: slot(loopSchema, 'loop'),
    turn: slot(turnSchema, 'turn'),
    status: slot(statusSchema, 'status'),
    accepted: slot(z.array(z.string()), 'accepted'),
    caller: slot(z.string(), 'caller'),
    rules: slot(rulesSchema, 'rules'),
    lockKey: [...base, 'worker'],
    post(report: Report, at: number): Promise<void> {
      const name = `${at}-${String(posted++).padStart(9, '0')}-${randomUUID()}`;
      return slot(reportSchema, 'reports', name).write(report);
    },
    async deliver(show: (report: Report) => void): Promise<void> {
      for (const name of await store.list([...base, 'reports'])) {
        const letter = slot(reportSchema, 'reports', name);
        const report = await letter.read();
        if (report) show(report);
        await letter.delete();
      }
    },
  };
}
