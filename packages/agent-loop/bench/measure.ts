import { createWorld, type World, type WorldOptions } from '../test/support/world.ts';

/** Added to each request, as a network would. */
export const LATENCY_MS = 50;
export const BASELINE_INTERVAL_MS = 30_000;

export async function withWorld<Value>(
  options: WorldOptions,
  use: (world: World) => Promise<Value>,
): Promise<Value> {
  const world = await createWorld({ ...options, keep: true });
  try {
    return await use(world);
  } finally {
    await world.close();
  }
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
}

export function judge(line: string, isMet: boolean): void {
  console.log(`${isMet ? 'ok  ' : 'MISS'} ${line}`);
  if (!isMet) process.exitCode = 1;
}

/** The baseline: one pass of protocol 0.2's 1 + 2N serial, unconditional reads. `see` gets each answer. */
export async function readSerially(
  { standIn, repo }: World,
  pulls: readonly number[],
  see: (text: string) => void = () => {},
): Promise<void> {
  const paths = [
    'pulls',
    ...pulls.flatMap((number) => [`issues/${number}/comments`, `pulls/${number}/comments`]),
  ];
  // Another user's token, so that the baseline spends none of our quota.
  const headers = { authorization: `token ${standIn.tokenOf('teammate')}` };
  for (const path of paths)
    see(await (await fetch(`${standIn.url}/repos/${repo.name}/${path}?per_page=100`, { headers })).text());
}
