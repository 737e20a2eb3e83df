import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';

const HOUR = 3_600_000;
const MAX_AGE_MS = 7 * 24 * HOUR;
const MAX_DISK_BYTES = 256 * 2 ** 20;
const MAX_MEMORY_BYTES = 12 * 2 ** 20;
const ENTRY_OVERHEAD_BYTES = 500;
const PRUNE_STAMP = 'pruned';

const headSchema = z.object({
  version: z.literal(1),
  etag: z.string().regex(/^[ -~]+$/),
  link: z.string().nullable(),
  digest: z.string(),
});

interface CachedReply {
  etag: string;
  link: string | null;
  body: Buffer;
}

/** Only ever saves requests: what cannot be read or written counts as absent. */
export interface ReplyCache {
  get(url: string): Promise<CachedReply | null>;
  set(url: string, reply: CachedReply): Promise<void>;
}

export function digestOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32);
}

/** Replaces the file in one step, for this user's eyes only. A failure is of no account in a cache. */
export async function writeCacheFile(path: string, data: string | Buffer): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, data, { mode: 0o600 });
    await rename(draft, path);
  } catch {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** One file an address: a line of JSON, then the body. `owner` keeps one token's replies from another's. */
export function createReplyCache(folder: string, owner: string): ReplyCache {
  const memory = new LRUCache<string, CachedReply>({
    maxSize: MAX_MEMORY_BYTES,
    sizeCalculation: (reply) => reply.body.length + ENTRY_OVERHEAD_BYTES,
  });
  const pathOf = (url: string): string => join(folder, digestOf(`${owner} ${url}`));

  return {
    async get(url) {
      const reply = memory.get(url) ?? (await readEntry(pathOf(url)).catch(() => null));
      if (reply) memory.set(url, reply);
      return reply;
    },
    async set(url, reply) {
      memory.set(url, reply);
      const head = JSON.stringify({
        version: 1,
        etag: reply.etag,
        link: reply.link,
        digest: digestOf(reply.body),
      });
      await writeCacheFile(pathOf(url), Buffer.concat([Buffer.from(`${head}\n`), reply.body]));
    },
  };
}

async function readEntry(path: string): Promise<CachedReply | null> {
  const bytes = await readFile(path);
  const headEnd = bytes.indexOf('\n');
  const { etag, link, digest } = headSchema.parse(JSON.parse(bytes.toString('utf8', 0, headEnd)));
  const body = bytes.subarray(headEnd + 1);
  if (digestOf(body) !== digest) return null;
  // An entry's age is the time since a process last loaded it.
  const now = new Date();
  utimes(path, now, now).catch(() => undefined);
  return { etag, link, body };
}

/** Removes old entries, then the oldest until the rest fit. One process does it for all, once an hour. */
export async function pruneCache(folder: string, maxBytes: number = MAX_DISK_BYTES): Promise<void> {
  // File times follow the system's clock, whichever clock the caller runs on.
  const now = Date.now();
  const stamp = await stat(join(folder, PRUNE_STAMP)).catch(() => null);
  if (stamp && Math.abs(now - stamp.mtimeMs) < HOUR) return;
  await writeCacheFile(join(folder, PRUNE_STAMP), '');

  const entries: { path: string; size: number; usedAt: number }[] = [];
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = /^[0-9a-f]{32}/.test(name) ? await stat(path).catch(() => null) : null;
    if (stats?.isFile()) entries.push({ path, size: stats.size, usedAt: stats.mtimeMs });
  }
  let total = 0;
  for (const entry of entries.sort((left, right) => right.usedAt - left.usedAt)) {
    total += entry.size;
    if (total > maxBytes || now - entry.usedAt > MAX_AGE_MS) await rm(entry.path, { force: true });
  }
}
