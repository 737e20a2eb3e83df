// The built `pr-watch` beside protocol 0.2's pattern of 1 + 2N serial reads, and its growth with size.
import type { World } from '../test/support/world.ts';
import { judge, LATENCY_MS, median, readSerially, timed, withWorld } from './measure.ts';

const PULLS = 50;
const RUNS = 9;
const TARGET = 10;
const MAX_GROWTH = 2;
const MAX_MEMORY_MB = 200;

/** Makes the command report its own peak memory. */
const REPORT_MEMORY = `--import=data:text/javascript,${encodeURIComponent(
  "process.on('exit',()=>console.error(process.resourceUsage().maxRSS))",
)}`;

async function run(world: World, args: string[], env: Record<string, string> = {}): Promise<string> {
  const { exitCode, stderr } = await world.cli([...args, '--repo', world.repo.name], { env });
  if (exitCode !== 0) throw new Error(`${args[0]} failed: ${stderr}`);
  return stderr;
}

function withReviewedPulls<Value>(
  count: number,
  use: (world: World, pulls: number[]) => Promise<Value>,
): Promise<Value> {
  return withWorld({}, (world) => {
    const { pulls } = world.repo.seed({ pulls: count });
    for (const number of pulls) world.repo.comment(number, '[reviewer] Review: one finding.');
    world.standIn.clock.advance(1000);
    return use(world, pulls);
  });
}

await withReviewedPulls(PULLS, async (world, pulls) => {
  world.standIn.setLatency(LATENCY_MS);
  const first = await timed(() => run(world, ['pr-watch']));
  const baseline = await timed(() => readSerially(world, pulls));
  world.standIn.requests.length = 0;
  const times: number[] = [];
  for (let count = 0; count < RUNS; count++) times.push(await timed(() => run(world, ['pr-watch'])));
  const repeated = median(times);
  const charged = world.standIn.requests.filter(({ status }) => status !== 304).length;

  console.log(
    `${PULLS} pull requests, ${LATENCY_MS} ms a request; baseline ${baseline.toFixed(0)} ms, first run ${first.toFixed(0)} ms`,
  );
  console.log(
    `repeated run: ${world.standIn.requests.length / RUNS} requests, ${charged / RUNS} of them charged`,
  );
  judge(
    `repeated run: ${repeated.toFixed(0)} ms, ${(baseline / repeated).toFixed(1)}x faster (target ${TARGET}x)`,
    baseline / repeated >= TARGET,
  );
});

function firstWatch(count: number): Promise<{ ms: number; megabytes: number }> {
  return withReviewedPulls(count, async (world) => {
    let kilobytes = 0;
    const ms = await timed(async () => {
      kilobytes = Number(await run(world, ['pr-watch'], { NODE_OPTIONS: REPORT_MEMORY }));
    });
    return { ms, megabytes: kilobytes / 1024 };
  });
}

function firstPoll(comments: number): Promise<number> {
  return withReviewedPulls(1, (world) => {
    for (let count = 0; count < comments; count++) world.repo.comment(1, `Remark ${count}`);
    return timed(() => run(world, ['pr-poll', '--pr', '1']));
  });
}

const few = await firstWatch(250);
const many = await firstWatch(1000);
judge(
  `first pr-watch: ${few.ms.toFixed(0)} ms at 250, ${many.ms.toFixed(0)} ms at 1,000`,
  many.ms / few.ms <= 4 * MAX_GROWTH,
);
judge(
  `peak memory at 1,000: ${many.megabytes.toFixed(0)} MB (target ${MAX_MEMORY_MB})`,
  many.megabytes < MAX_MEMORY_MB,
);
const short = await firstPoll(500);
const long = await firstPoll(2000);
judge(
  `first pr-poll: ${short.toFixed(0)} ms at 500 comments, ${long.toFixed(0)} ms at 2,000`,
  long / short <= 4 * MAX_GROWTH,
);
