import { join } from 'node:path';
import * as z from 'zod';
import { processIdentity } from '../processes/liveness.ts';
import { parseJson, readText } from '../state/files.ts';

const lockSchema = z.object({ pid: z.number().int().positive() });

/** The pid of a protocol 0.2 runner that still serves this repository and context. */
export async function legacyRunnerPid(home: string, repo: string, context: string): Promise<number | null> {
  const name = `${repo.replace('/', '-')}-local-ci-${context.replace(/[^\w.-]/g, '_')}.lock`;
  const pid = lockSchema.safeParse(parseJson(await readText(join(home, 'state', name)))).data?.pid;
  return pid !== undefined && processIdentity(pid) !== null ? pid : null;
}
