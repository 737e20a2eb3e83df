// One open agent session owns a clone. The guard reads the same record, and stops the ones that lost it.
import * as z from 'zod';

export const SESSION_VERSION = 1;
const SUPERSEDED_KEPT = 20;

/** Protocol 0.2's shape, which has no version. */
export const sessionRecordSchema = z.object({
  version: z.number().default(SESSION_VERSION),
  owner: z
    .object({ id: z.string(), at: z.union([z.number(), z.iso.datetime().transform(Date.parse)]) })
    .nullable(),
  /** Newest last. */
  superseded: z.array(z.string()).default([]),
});

export type SessionRecord = z.infer<typeof sessionRecordSchema>;

export const NO_SESSION: SessionRecord = { version: SESSION_VERSION, owner: null, superseded: [] };

export interface SessionRequest {
  /** `join` is a start, unless this session has already lost the clone. */
  action: 'start' | 'join' | 'beat' | 'release';
  id: string;
}

export type SessionAnswer =
  | { kind: 'NEW' | 'MINE' | 'RELEASED' | 'NOT_OWNER' }
  | { kind: 'TOOK_OVER'; from: string; idleSeconds: number }
  | { kind: 'SUPERSEDED'; by: string | null };

export function isSessionId(text: string): boolean {
  return /^[\w.:-]{1,128}$/.test(text);
}

export function decideSession(
  record: SessionRecord,
  { action, id }: SessionRequest,
  now: number,
): { record: SessionRecord; answer: SessionAnswer } {
  const { owner, superseded } = record;
  const isOwner = owner?.id === id;
  if (action === 'release') {
    return isOwner
      ? { record: { ...record, owner: null }, answer: { kind: 'RELEASED' } }
      : { record, answer: { kind: 'NOT_OWNER' } };
  }
  const hasLost = action !== 'start' && superseded.includes(id);
  if (!isOwner && (hasLost || (action === 'beat' && owner !== null))) {
    return { record: superseding(record, id), answer: { kind: 'SUPERSEDED', by: owner?.id ?? null } };
  }
  const taken = { ...record, owner: { id, at: now }, superseded: superseded.filter((other) => other !== id) };
  if (isOwner || action === 'beat') return { record: taken, answer: { kind: 'MINE' } };
  if (owner === null) return { record: taken, answer: { kind: 'NEW' } };
  const idleSeconds = Math.max(0, Math.floor((now - owner.at) / 1000));
  return { record: superseding(taken, owner.id), answer: { kind: 'TOOK_OVER', from: owner.id, idleSeconds } };
}

function superseding(record: SessionRecord, id: string): SessionRecord {
  const superseded = [...record.superseded.filter((other) => other !== id), id].slice(-SUPERSEDED_KEPT);
  return { ...record, superseded };
}

export function sessionLine(answer: SessionAnswer): string {
  if (answer.kind === 'TOOK_OVER') return `TOOK_OVER ${answer.from} ${answer.idleSeconds}`;
  if (answer.kind === 'SUPERSEDED') return `SUPERSEDED ${answer.by ?? 'none'}`;
  return answer.kind;
}
