// A command has a process group of its own, so it outlives a kill -9 of ours, and would go on writing
// to the worktree under the next run.
import * as z from 'zod';
import { processIdentity } from '../processes/liveness.ts';
import { endProcessGroup } from '../processes/process-group.ts';
import type { Clone } from './clone.ts';
import { shortHash } from './folder-names.ts';

const processSchema = z.object({ pid: z.number(), identity: z.string().nullable() });
const FORMAT = { version: 1, schema: z.object({ command: processSchema, owner: processSchema }) };

type KnownProcess = z.infer<typeof processSchema>;

function identify(pid: number): KnownProcess {
  return { pid, identity: processIdentity(pid) };
}

function isRunning({ pid, identity }: KnownProcess): boolean {
  return identity !== null && processIdentity(pid) === identity;
}

function keyOf(workdir: string): string[] {
  return ['commands', shortHash(workdir)];
}

export function noteCommand({ store }: Clone, workdir: string, pid: number): Promise<void> {
  return store.write(keyOf(workdir), FORMAT, { command: identify(pid), owner: identify(process.pid) });
}

export function forgetCommand({ store }: Clone, workdir: string): Promise<void> {
  return store.delete(keyOf(workdir));
}

/** Ends the command that a dead process of ours left running in this folder. */
export async function endOrphan(clone: Clone, workdir: string): Promise<void> {
  const noted = await clone.store.read(keyOf(workdir), FORMAT);
  if (noted === null || isRunning(noted.owner)) return;
  if (isRunning(noted.command)) await endProcessGroup(noted.command.pid);
  await forgetCommand(clone, workdir);
}
