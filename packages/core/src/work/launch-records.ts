// Each runner lists its launches in comments of its own, so no two ever edit the same one.
import * as z from 'zod';
import { shortSha } from '../model/reason.ts';
import { roleSchema } from '../model/roles.ts';
import { spendSchema, UNKNOWN_SPEND } from '../ports/agents.ts';
import type { ForgeEffect } from '../ports/forge.ts';
import { type Marker, withMarker } from '../rules/protocol/marker.ts';
import type { Post } from '../rules/protocol/post.ts';
import { withUnknownFields } from '../rules/stored/records.ts';

/** Keeps a comment far below the forge's limit. */
const RECORDS_PER_COMMENT = 100;

export const launchRecordSchema = z.object({
  id: z.string(),
  /** Released runners drop a whole log over a role or a state that they do not know, so neither list may grow. */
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
  /** The operator asked for this turn, so it is no round. */
  isRequested: z.boolean().optional(),
});

const { shape } = launchRecordSchema;
/**
 * A launch as a later release may write it. In doubt it is under way and paid for. An unknown role reads as
 * a reviewer, who holds the lease and draws on the budget, and gives nobody a right to the branch.
 */
const laterLaunchSchema = launchRecordSchema.extend({
  role: shape.role.catch('reviewer'),
  state: shape.state.catch('open'),
  spend: shape.spend.catch(UNKNOWN_SPEND),
});

export type LaunchRecord = z.infer<typeof launchRecordSchema>;

export type RunnersLaunch = LaunchRecord & { runner: string };

export interface Runner {
  /** Stands for one clone on one machine, and gives neither away. */
  id: string;
  /** The clone's folder name, as claims show it. */
  clone: string;
}

export interface LaunchLog {
  id: string;
  runner: string;
  /** Ties the runner to its claim. */
  clone?: string;
  launches: LaunchRecord[];
  commentId: number;
  /** As it stands on the forge, so that an edit keeps what we do not know. */
  marker: Marker;
}

const logsRead = new WeakMap<Post, LaunchLog>();

export function readLaunchLogs(posts: readonly Post[]): LaunchLog[] {
  const logs: LaunchLog[] = [];
  for (const post of posts) {
    if (post.marker?.kind !== 'launches' || isLeaseCopy(post.marker)) continue;
    const log = logsRead.get(post) ?? readLog(post, post.marker);
    logsRead.set(post, log);
    logs.push(log);
  }
  return logs;
}

/** It is there for an earlier release, and tells us nothing that the log itself does not. */
export function isLeaseCopy(marker: Marker | null): boolean {
  return marker?.kind === 'launches' && marker.holds !== undefined;
}

function readLog(post: Post, marker: Marker): LaunchLog {
  const { id, runner, clone } = marker;
  return {
    id,
    runner: typeof runner === 'string' ? runner : id,
    clone: typeof clone === 'string' ? clone : undefined,
    launches: entriesOf(marker).flatMap((entry) => laterLaunchSchema.safeParse(entry).data ?? []),
    commentId: post.id,
    marker,
  };
}

function entriesOf({ launches }: Marker): unknown[] {
  return Array.isArray(launches) ? launches : [launches];
}

function isWhole({ marker, launches }: LaunchLog): boolean {
  return launches.length === entriesOf(marker).length;
}

/** A post whose record we cannot read. It may hold a lease or a spend, so nothing may start beside it. */
export function findUnreadableRecord(posts: readonly Post[]): Post | null {
  return posts.find((post) => post.isNewer || !readLaunchLogs([post]).every(isWhole)) ?? null;
}

/** Every runner's launches, oldest first. */
export function allLaunches(logs: readonly LaunchLog[]): RunnersLaunch[] {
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
  const unread = log
    ? entriesOf(log.marker).filter((entry) => !laterLaunchSchema.safeParse(entry).success)
    : [];
  if (log && launches.size + unread.length === 0) return { type: 'delete-comment', id: log.commentId };
  const records = [...launches.values()];
  const body = withMarker(logText(records, place), {
    ...log?.marker,
    id: log?.id ?? `launches-${place.runner.id}-${first.id}`,
    kind: 'launches',
    runner: place.runner.id,
    clone: place.runner.clone,
    launches: [...unread, ...records.map((record) => (log ? asEntry(record, log) : record))],
  });
  return log
    ? { type: 'edit-comment', id: log.commentId, body }
    : { type: 'comment', number: place.number, body };
}

function isSameRecord(stored: LaunchRecord | undefined, record: LaunchRecord): boolean {
  return JSON.stringify(stored) === JSON.stringify(launchRecordSchema.parse(record));
}

/** A record that we have not changed stays as it was written. */
function asEntry(record: LaunchRecord, { launches, marker }: LaunchLog): unknown {
  const known = launches.find(({ id }) => id === record.id);
  const entry = entriesOf(marker).find((stored) => Object(stored).id === record.id);
  return record === known ? entry : withUnknownFields(record, entry, known);
}

function logText(launches: LaunchRecord[], { isPull, runner }: LogPlace): string {
  // On a pull request, protocol 0.2 reads any other reviewer's comment as a finding.
  const role = launches[0]?.role ?? 'executor';
  const heading =
    isPull && role !== 'executor' ? `[reviewer] Reviewing (${runner.clone})` : '[executor] Work log';
  const lines = launches.map(({ role, task, head, state }) => {
    return `- ${role}: ${task}${head ? ` on ${shortSha(head)}` : ''}${state === 'open' ? ' (under way)' : ''}`;
  });
  return `${heading}\n\n${lines.join('\n')}`;
}
