// Each runner lists its launches in comments of its own, so no two ever edit the same one.
import * as z from 'zod';
import { shortSha } from '../model/reason.ts';
import { roleSchema } from '../model/roles.ts';
import { spendSchema } from '../ports/agents.ts';
import type { ForgeEffect } from '../ports/forge.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import type { Post } from '../rules/protocol/post.ts';

/** Keeps a comment far below the forge's limit. */
const RECORDS_PER_COMMENT = 100;

export const launchRecordSchema = z.object({
  id: z.string(),
  role: roleSchema,
  task: z.string(),
  /** Null before there is a pull request. */
  head: z.string().nullable(),
  branch: z.string(),
  /** Rounds and the budget count the launches of the present period. */
  period: z.string(),
  /** The newest pull request of the issue that had already ended; what became of it is history. */
  after: z.number().optional(),
  at: z.number(),
  expires: z.number(),
  /** `open` holds the issue until `expires`. `withdrawn` is never stored: it takes the record away. */
  state: z.enum(['open', 'closed', 'withdrawn']),
  /** Null until the launch has ended. */
  spend: spendSchema.nullable(),
  /** Set when the provider turned the agent away, or it never started. It is no round, and a turn only if it was paid for. */
  wasRefused: z.boolean().optional(),
});

const logSchema = z.object({
  id: z.string(),
  runner: z.string(),
  /** Ties the runner to its claim. */
  clone: z.string().optional(),
  launches: z.array(launchRecordSchema),
});

export type LaunchRecord = z.infer<typeof launchRecordSchema>;

export interface Runner {
  /** Stands for one clone on one machine, and gives neither away. */
  id: string;
  /** The clone's folder name, as claims show it. */
  clone: string;
}

export interface LaunchLog extends z.infer<typeof logSchema> {
  commentId: number;
}

export function readLaunchLogs(posts: readonly Post[]): LaunchLog[] {
  return posts.flatMap(({ marker, id }) => {
    const log = marker?.kind === 'launches' ? logSchema.safeParse(marker).data : undefined;
    return log ? { ...log, commentId: id } : [];
  });
}

/** Every runner's launches, oldest first. */
export function allLaunches(logs: readonly LaunchLog[]): (LaunchRecord & { runner: string })[] {
  const launches = logs.flatMap(({ runner, launches }) => launches.map((launch) => ({ ...launch, runner })));
  return launches.sort((left, right) => left.at - right.at);
}

export interface LogPlace {
  number: number;
  isPull: boolean;
  runner: Runner;
  logs: readonly LaunchLog[];
}

/** The next write that makes the forge show `wanted`; null when it does. */
export function nextLogWrite(wanted: readonly LaunchRecord[], place: LogPlace): ForgeEffect | null {
  const own = place.logs.filter((log) => log.runner === place.runner.id);
  const holderOf = (record: LaunchRecord): LaunchLog | undefined =>
    own.find((log) => log.launches.some(({ id }) => id === record.id));
  const unwritten = wanted.filter((record) => {
    const stored = holderOf(record)?.launches.find(({ id }) => id === record.id);
    return record.state === 'withdrawn' ? stored !== undefined : !isSameRecord(stored, record);
  });
  const [first] = unwritten;
  if (first === undefined) return null;

  const log = holderOf(first) ?? own.find(({ launches }) => launches.length < RECORDS_PER_COMMENT);
  const launches = new Map(log?.launches.map((record) => [record.id, record]));
  for (const record of unwritten.filter((candidate) => (holderOf(candidate) ?? log) === log)) {
    if (record.state === 'withdrawn') launches.delete(record.id);
    else launches.set(record.id, record);
  }
  if (log && launches.size === 0) return { type: 'delete-comment', id: log.commentId };
  const body = logBody(log?.id ?? `launches-${place.runner.id}-${first.id}`, [...launches.values()], place);
  return log
    ? { type: 'edit-comment', id: log.commentId, body }
    : { type: 'comment', number: place.number, body };
}

function isSameRecord(stored: LaunchRecord | undefined, record: LaunchRecord): boolean {
  return JSON.stringify(stored) === JSON.stringify(launchRecordSchema.parse(record));
}

function logBody(id: string, launches: LaunchRecord[], { isPull, runner }: LogPlace): string {
  // On a pull request, protocol 0.2 reads any other reviewer's comment as a finding.
  const role = launches[0]?.role ?? 'executor';
  const heading =
    isPull && role !== 'executor' ? `[reviewer] Reviewing (${runner.clone})` : '[executor] Work log';
  const lines = launches.map(({ role, task, head, state }) => {
    return `- ${role}: ${task}${head ? ` on ${shortSha(head)}` : ''}${state === 'open' ? ' (under way)' : ''}`;
  });
  return withMarker(`${heading}\n\n${lines.join('\n')}`, {
    id,
    kind: 'launches',
    runner: runner.id,
    clone: runner.clone,
    launches,
  });
}
