// Which agent session has the clone's loop. The newest start wins, and the others are told to stop.
import { randomUUID } from 'node:crypto';
import { EXIT, type SessionAnswer, type SessionRequest } from '@agent-loop/core/internal';
import { updateSession } from '@agent-loop/runtime';
import type { Clone } from './clone.ts';
import { hostSession } from './host.ts';
import type { SavedLoop } from './records.ts';

export interface Dismissal {
  kind: 'superseded' | 'stopped';
  reason: string;
  exitCode: number;
}

export const STOPPED: Dismissal = {
  kind: 'stopped',
  reason: 'this loop was stopped. Run nothing more.',
  exitCode: EXIT.done,
};

const SUPERSEDED: Dismissal = {
  kind: 'superseded',
  reason: 'a newer start has taken over this clone. Stop now, and leave claims and labels as they are.',
  exitCode: EXIT.lockHeld,
};

const OVERTAKEN: Dismissal = {
  ...SUPERSEDED,
  reason: 'a newer `agent-loop next` has taken over from this one. Stop, unless you ran that one yourself.',
};

export function isDismissal(outcome: object): outcome is Dismissal {
  return 'kind' in outcome && (outcome.kind === 'superseded' || outcome.kind === 'stopped');
}

/** Tells the agent to run nothing more. */
export function dismiss(
  clone: Clone,
  { kind, reason, exitCode }: Dismissal,
  { json }: { json?: boolean },
): void {
  clone.print(json ? JSON.stringify({ status: kind, reason }) : `${kind.toUpperCase()} ${reason}`);
  clone.exitCode = exitCode;
}

/** Undefined for a caller that names none, such as a person at a terminal. */
export function sessionOf(clone: Clone, flags: { session?: string }): string | undefined {
  return flags.session ?? hostSession(clone);
}

export function askSession(clone: Clone, request: SessionRequest): Promise<SessionAnswer> {
  const { cwd: root, clock, reporter, signal } = clone;
  return updateSession(request, { root, now: clock.now(), reporter, signal });
}

export async function takeClone(clone: Clone, id: string = randomUUID().slice(0, 8)): Promise<string> {
  await askSession(clone, { action: 'start', id });
  return id;
}

/** The loop as this session carries it on. One that is new here takes over, as after a restart of the tool. */
export async function joinLoop(
  clone: Clone,
  saved: SavedLoop,
  id: string | undefined,
): Promise<SavedLoop | Dismissal> {
  if (id === undefined) return saved;
  if ((await askSession(clone, { action: 'join', id })).kind === 'SUPERSEDED') return SUPERSEDED;
  const joined = { ...saved, session: id };
  if (id !== saved.session) await clone.records.loop.write(joined);
  return joined;
}

/** Why a command that began under `saved` is no longer wanted, if so. */
export async function findDismissal(
  { records }: Clone,
  saved: SavedLoop,
  caller?: string,
): Promise<Dismissal | null> {
  const current = await records.loop.read();
  if (current?.id !== saved.id || current.session !== saved.session) return SUPERSEDED;
  if (current.isStopped) return STOPPED;
  return caller === undefined || (await records.caller.read()) === caller ? null : OVERTAKEN;
}
