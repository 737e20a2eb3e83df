import type * as z from 'zod';
import type { Brief } from '../model/brief.ts';
import type { Gap } from '../model/reason.ts';
import type { Launch } from './agents.ts';

export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Returns early, without an error, when the process is asked to stop. */
  sleep(ms: number): Promise<void>;
  /** In time order, without overlaps. They count toward no deadline. */
  gaps(): Gap[];
  /** Records time spent offline. The clock notices sleep by itself. */
  addGap(gap: Gap): void;
}

/** How one kind of record is stored. Raise `version` only together with a migration. */
export interface StoredFormat<Value> {
  version: number;
  schema: z.ZodType<Value>;
  /** Under each earlier version, what turns a value of it into one of the next. It may throw on a damaged one. */
  migrations?: Readonly<Record<number, (value: unknown) => unknown>>;
}

/** Any text may be a part of a key; different keys never share a record. */
export type StoreKey = readonly string[];

/** Small records that outlive the process. */
export interface Store {
  /** Null when there is none. An older one is migrated, a damaged one set aside, and a newer one an error. */
  read<Value>(key: StoreKey, format: StoredFormat<Value>): Promise<Value | null>;
  /** Atomic. It never replaces a record of a newer version. */
  write<Value>(key: StoreKey, format: StoredFormat<Value>, value: Value): Promise<void>;
  delete(key: StoreKey): Promise<void>;
  /** The last part of each key that is `prefix` plus one part. */
  list(prefix: StoreKey): Promise<string[]>;
  /** Throws `LockHeldError` while a live process has it. Resolves to the function that releases it. */
  lock(key: StoreKey): Promise<() => Promise<void>>;
}

export interface Notification {
  /** The same id is sent once. */
  id: string;
  event: 'question' | 'ready' | 'parked' | 'stalled' | 'merged';
  /** Plain text. */
  text: string;
  url: string | null;
}

export interface Notifier {
  /** Never throws: a failed send is retried and reported. */
  notify(notification: Notification): Promise<void>;
}

/** One line for whoever watches the process. */
export interface Report {
  /** A `signal` is a line that programs read, such as `MERGE_READY`. */
  level: 'info' | 'warning' | 'signal';
  /** A stable name for `--json`: `claimed`, `pushed`, `merge-ready`. */
  event: string;
  /** The issue or pull request that it is about. */
  number?: number;
  message: string;
  /** On `turn-started`, and with its time and cost on `turn-ended`. */
  turn?: Pick<Brief, 'id' | 'role' | 'task'> & Partial<Pick<Launch, 'durationMs' | 'spend'>>;
}

export interface Reporter {
  report(report: Report): void;
}

/** Checks text that is about to leave the machine for secrets and private details. */
export interface LeakScanner {
  /** What it found, without the secret itself. Empty when the text is clean. */
  scan(text: string): Promise<string[]>;
}
