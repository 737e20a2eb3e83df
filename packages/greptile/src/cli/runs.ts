import type { EarlierRun, LocalReviewRequest } from '@agent-loop/core/internal';
import * as z from 'zod';
import { call, type GreptileCall, type GreptileOptions, QUICK_CALL_MS } from './program.ts';
import { parseJson } from './review-output.ts';

/** It becomes an argument, so it must not look like an option. */
const runId = z.string().regex(/^\w[\w-]*$/);

const statusSchema = z.object({
  runId: runId.nullable(),
  headSha: z.string().nullish(),
  baseSha: z.string().nullish(),
});

const STATE_BY_EXIT = new Map<number | null, Run['state']>([
  [0, 'completed'],
  [3, 'in-flight'],
  [4, 'failed'],
  [5, 'cancelled'],
]);

export interface Run {
  kind: 'run';
  id: string;
  state: 'completed' | 'in-flight' | 'failed' | 'cancelled';
  head: string | null;
  base: string | null;
}

/** The latest run for HEAD in the CLI's own history, whoever asked for it and against whichever base. */
export async function readStatus(
  options: GreptileOptions,
): Promise<Run | Exclude<EarlierRun, { kind: 'run' }>> {
  const result = await call(options, ['review', 'status', '--json'], QUICK_CALL_MS);
  const status = statusSchema.safeParse(parseJson(result.stdout)).data;
  if (status?.runId === null) return { kind: 'none' };
  const state = STATE_BY_EXIT.get(result.exitCode);
  if (!status || !state) return { kind: 'unknown' };
  return { kind: 'run', id: status.runId, state, head: status.headSha ?? null, base: status.baseSha ?? null };
}

/** The run that our request started: one that was not there before it, of our head and our base. */
export async function findOwnRun(options: GreptileOptions, request: LocalReviewRequest): Promise<Run | null> {
  const { head, base, earlierRun } = request;
  if (earlierRun.kind === 'unknown') return null;
  const run = await readStatus(options);
  if (run.kind !== 'run' || run.head !== head) return null;
  if (earlierRun.kind === 'run' && earlierRun.id === run.id) return null;
  if (base === null) return run;
  return run.base !== null && (await options.baseCommits(base, head)).includes(run.base) ? run : null;
}

/** The run that a failed call says to open again. A correlation id looks the same and is not one. */
export function runNamedIn({ stderr }: GreptileCall): string | null {
  return /greptile review show (\w[\w-]*)/.exec(stderr)?.[1] ?? null;
}
