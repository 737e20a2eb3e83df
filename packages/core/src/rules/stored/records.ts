// How a stored value crosses releases: an older one is migrated, and a newer one is left as it is.
import * as z from 'zod';
import { UsageError } from '../../model/errors.ts';
import type { StoredFormat } from '../../ports/machine.ts';

const versionSchema = z.object({ version: z.number() });

function newerError(name: string, sign: string): UsageError {
  return new UsageError(`${name} was written by a newer agent-loop (${sign}): upgrade this one`);
}

/** Throws for JSON whose `version` is past ours, whatever else it holds. */
export function refuseNewer(name: string, json: unknown, ours: number): void {
  const version = versionSchema.safeParse(json).data?.version ?? 0;
  if (version > ours) throw newerError(name, `format ${version}`);
}

/** The value in today's form, or undefined for a damaged one. Throws for one that another release must read. */
export function openRecord<Value>(
  name: string,
  record: { version: number; value?: unknown },
  format: StoredFormat<Value>,
): Value | undefined {
  if (record.version > format.version) throw newerError(name, `format ${record.version}`);
  if (!Number.isInteger(record.version) || record.version < 1) return undefined;
  let { value } = record;
  for (let version = record.version; version < format.version; version++) {
    const migrate = format.migrations?.[version];
    if (!migrate) throw new UsageError(`${name} has format ${version}, which this agent-loop cannot migrate`);
    try {
      value = migrate(value);
    } catch {
      return undefined;
    }
  }
  const parsed = format.schema.safeParse(value);
  if (parsed.success) return parsed.data;
  // Damage does not leave sound JSON whose only fault is a role, task or phase that we never heard of.
  const words = parsed.error.issues.map((issue) => unknownWord(issue, value));
  if (words.includes(null)) return undefined;
  throw newerError(name, `it names ${JSON.stringify(words[0]?.slice(0, 40))}`);
}

function unknownWord(issue: z.core.$ZodIssue, value: unknown): string | null {
  const isChoice =
    issue.code === 'invalid_value' || (issue.code === 'invalid_union' && issue.discriminator !== undefined);
  const word = issue.path.reduce<unknown>((holder, part) => Object(holder)[part], value);
  return isChoice && typeof word === 'string' ? word : null;
}

/** The migrations of a format, for a record that holds its value under `field`. */
export function migrationsWithin(
  field: string,
  { migrations = {} }: Pick<StoredFormat<unknown>, 'migrations'>,
): StoredFormat<unknown>['migrations'] {
  return Object.fromEntries(
    Object.entries(migrations).map(([version, migrate]) => [
      version,
      (record: unknown) => {
        const value = Object(record)[field];
        return value === null ? record : { ...Object(record), [field]: migrate(value) };
      },
    ]),
  );
}

/** `next`, with the fields that `stored` had and our reading of it, `known`, left out. Lists are not entered. */
export function withUnknownFields(next: unknown, stored: unknown, known: unknown): unknown {
  if (!isObject(next) || !isObject(stored) || !isObject(known) || next.id !== known.id) return next;
  const kept = Object.entries(stored).flatMap(([field, value]) => {
    if (field in next) return [[field, withUnknownFields(next[field], value, known[field])]];
    return field in known ? [] : [[field, value]];
  });
  return { ...next, ...Object.fromEntries(kept) };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
