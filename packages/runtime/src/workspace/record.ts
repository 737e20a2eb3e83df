// What we must know about a worktree. It is kept outside, where the agent has no business.
import { basename } from 'node:path';
import * as z from 'zod';
import type { Worktree, WorktreeFolder } from './worktree.ts';

const recordSchema = z.object({
  /** The last commit that we checked out or made. Whatever lies on top of it is a draft. */
  tip: z.string(),
  /** The latest ancestor of `tip` that we know `origin` to have had. */
  base: z.string(),
  /** Where a branch of `origin` stood when the work last took it in, or was pushed to it. */
  start: z.object({ branch: z.string(), commit: z.string() }).optional(),
  /** Commits of `origin` that the work may have merged in. */
  fetched: z.array(z.string()),
  /** The commit that code alone has merged in, without a conflict. The merge is a draft, and can be lost. */
  merged: z.string().optional(),
  /** What a rebuilt mirror must fetch for it, and the mirror that it last borrowed from. */
  branches: z.array(z.string()).optional(),
  mirrorId: z.string().optional(),
  /** Set while we rewrite the files: until it is cleared they are nobody's work. */
  resettingTo: z.string().nullable(),
  /** A push was refused, so the commits after `base` must not be offered again. */
  wasRefused: z.boolean(),
  /** Paths that are never committed. A folder ends in a slash. */
  copied: z.array(z.string()),
  installed: z.array(z.string()),
  /** Files as an install or a gate left them, each with its stamp. */
  byproducts: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** Of the last good install. */
  fingerprints: z.array(z.string()),
  lastInstall: z.object({ command: z.string(), timeoutMs: z.number() }).optional(),
  /** Set while an install runs. */
  untrackedBeforeInstall: z.array(z.string()).nullable(),
  changedBeforeInstall: z.array(z.string()).optional(),
});
const FORMAT = { version: 1, schema: recordSchema };

export type WorktreeRecord = z.infer<typeof recordSchema>;

function keyOf({ clone, id }: WorktreeFolder): string[] {
  return ['worktrees', basename(clone.folder), id];
}

export function readRecord(folder: WorktreeFolder): Promise<WorktreeRecord | null> {
  return folder.clone.store.read(keyOf(folder), FORMAT);
}

export async function updateRecord(tree: Worktree, change: Partial<WorktreeRecord>): Promise<void> {
  const before = JSON.stringify(tree.record);
  tree.record = { ...tree.record, ...change };
  if (JSON.stringify(tree.record) !== before) await writeRecord(tree);
}

export function writeRecord(tree: Worktree): Promise<void> {
  return tree.clone.store.write(keyOf(tree), FORMAT, tree.record);
}

export function deleteRecord(folder: WorktreeFolder): Promise<void> {
  return folder.clone.store.delete(keyOf(folder));
}
