import {
  LockHeldError,
  openRecord,
  refuseNewer,
  type Store,
  type StoredFormat,
  type StoreKey,
} from '@agent-loop/core/internal';

interface StoredRecord {
  key: StoreKey;
  version: number;
  json: string;
  /** How it was last read. The simulator reads a record far more often than it writes one. */
  opened?: { schema: object; value: unknown };
}

function nameOf(key: StoreKey): string {
  return key.join('\0');
}

/** Values go through JSON and their schema, as on disk, so that one which cannot be stored shows. */
export class MemoryStore implements Store {
  private readonly records = new Map<string, StoredRecord>();
  private locks = new Set<string>();

  async read<Value>(key: StoreKey, format: StoredFormat<Value>): Promise<Value | null> {
    const record = this.records.get(nameOf(key));
    if (record === undefined) return null;
    if (record.opened?.schema === format.schema) return record.opened.value as Value;
    const value = openRecord(
      key.join(' '),
      { version: record.version, value: JSON.parse(record.json) },
      format,
    );
    // Nothing damages a record here, so one that does not open was written wrongly, and zod says how.
    if (value === undefined) return format.schema.parse(JSON.parse(record.json));
    record.opened = { schema: format.schema, value };
    return value;
  }

  async write<Value>(
    key: StoreKey,
    { version }: Pick<StoredFormat<Value>, 'version'>,
    value: Value,
  ): Promise<void> {
    const before = this.records.get(nameOf(key));
    if (before && before.version > version) refuseNewer(key.join(' '), before, version);
    this.records.set(nameOf(key), { key, version, json: JSON.stringify(value) });
  }

  async delete(key: StoreKey): Promise<void> {
    this.records.delete(nameOf(key));
  }

  async list(prefix: StoreKey): Promise<string[]> {
    return [...this.records.values()]
      .filter(({ key }) => key.length === prefix.length + 1 && prefix.every((part, at) => key[at] === part))
      .flatMap(({ key }) => key.slice(-1))
      .sort();
  }

  async lock(key: StoreKey): Promise<() => Promise<void>> {
    const { locks } = this;
    const name = nameOf(key);
    if (locks.has(name)) throw new LockHeldError(`process 1 holds the lock on ${key.join(' ')}`, 1);
    locks.add(name);
    return async () => void locks.delete(name);
  }

  /** The process died: its records stay, and its locks are free. */
  crash(): void {
    this.locks = new Set();
  }

  /** The disk was lost. */
  wipe(): void {
    this.records.clear();
    this.crash();
  }
}
