import { readFile } from 'node:fs/promises';
import { refuseNewer, spendSchema } from '@agent-loop/core/internal';
import * as z from 'zod';
import { processIdentity } from '../processes/liveness.ts';
import { endProcessGroup } from '../processes/process-group.ts';
import { namesIn, parseJson, readText, writePrivateFileSync } from '../state/files.ts';
import type { TurnFolder } from './turn-folder.ts';

const recordSchema = z.object({
  version: z.literal(1),
  leader: z.object({ pid: z.number().int(), identity: z.string().nullable() }).optional(),
  finished: z
    .object({ spend: spendSchema, durationMs: z.number(), refusedCommands: z.array(z.string()) })
    .optional(),
});

/** What a restart needs to know of a launch: whom to end while it runs, and what it cost once it is over. */
export type LaunchRecord = z.infer<typeof recordSchema>;

/** Beside the turn's folder and not in it, because the agent may write there. */
function recordPath(folder: TurnFolder): string {
  return `${folder.path}.json`;
}

export function writeRecord(folder: TurnFolder, record: Omit<LaunchRecord, 'version'>): void {
  writePrivateFileSync(recordPath(folder), JSON.stringify({ version: 1, ...record }));
}

export async function readRecord(folder: TurnFolder): Promise<LaunchRecord | undefined> {
  const json = parseJson(await readText(recordPath(folder)));
  refuseNewer(recordPath(folder), json, 1);
  return recordSchema.safeParse(json).data;
}

/** Ends an agent that outlived us. A pid alone proves nothing: by now it may be somebody else's. */
export async function endSurvivors(folder: TurnFolder): Promise<void> {
  const leader = (await readRecord(folder))?.leader;
  if (!leader?.identity) return;
  const identity = processIdentity(leader.pid);
  const isOurs = identity === null ? await hasOurOrphan(leader.pid, folder) : identity === leader.identity;
  if (isOurs) await endProcessGroup(leader.pid);
}

/** A group can outlive its leader. Where /proc exists, a member's environment says whose it is. */
async function hasOurOrphan(group: number, folder: TurnFolder): Promise<boolean> {
  const read = (pid: string, file: string): Promise<string> =>
    readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
  for (const pid of (await namesIn('/proc')).filter((name) => /^\d+$/.test(name))) {
    const stat = await read(pid, 'stat');
    const [, , itsGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (Number(itsGroup) !== group) continue;
    if ((await read(pid, 'environ')).split('\0').includes(`AGENT_LOOP_RESULT=${folder.resultPath}`))
      return true;
  }
  return false;
}
