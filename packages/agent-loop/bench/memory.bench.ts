// The built `run` over 1,000 ready pull requests for 10,000 ticks, as fast as it can tick.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freezeLists, seedReadyPulls } from '../test/overnight/idle.ts';
import { judge, withWorld } from './measure.ts';

const PULLS = 1000;
const TICKS = 10_000;
const SAMPLES = 10;
const TARGET_MB = 200;
/** What is in use after a collection may differ by this much between the second half and the first. */
const FLAT_MB = 3;
/** Each tick reads this list once. */
const TICK_PATH = /\/pulls\/comments$/;

const PROBE = `process.on('SIGUSR2', () => {
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  console.error('memory', process.resourceUsage().maxRSS / 1024, (heapUsed + arrayBuffers) / 2 ** 20);
});`;

await withWorld({ standIn: { rateLimit: 1e6 } }, async (world) => {
  seedReadyPulls(world, PULLS);
  freezeLists(world);
  const probe = join(world.root, 'probe.cjs');
  writeFileSync(probe, PROBE);
  const env = { NODE_OPTIONS: `--expose-gc --require ${JSON.stringify(probe)}` };
  const loop = world.spawnCli(['run', '--interval', '0.02', '--agent-command', 'false'], { env });
  let hasEnded = false;
  void loop.done.then(() => {
    hasEnded = true;
  });

  let ticks = 0;
  async function runUntil(isThere: () => boolean): Promise<void> {
    while (!isThere()) {
      if (hasEnded) throw new Error(`run ended: ${loop.stderr}`);
      await sleep(100);
      ticks += world.standIn.requests.splice(0).filter(({ path }) => TICK_PATH.test(path)).length;
    }
  }
  const samples = (): number[][] =>
    [...loop.stderr.matchAll(/^memory (\S+) (\S+)\n/gm)].map((match) => match.slice(1).map(Number));

  await runUntil(() => loop.stdout.match(/^MERGE_READY/gm)?.length === PULLS);
  ticks = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await runUntil(() => ticks >= (TICKS * sample) / SAMPLES);
    process.kill(loop.pid, 'SIGUSR2');
    await runUntil(() => samples().length === sample);
  }

  const peak = samples().at(-1)?.[0] ?? Number.NaN;
  const inUse = samples().map(([, megabytes = Number.NaN]) => megabytes);
  const growth = Math.min(...inUse.slice(SAMPLES / 2)) - Math.min(...inUse.slice(0, SAMPLES / 2));
  judge(`peak resident memory: ${peak.toFixed(0)} MB (target ${TARGET_MB})`, peak < TARGET_MB);
  judge(
    `in use every ${TICKS / SAMPLES} ticks: ${inUse.map((megabytes) => megabytes.toFixed(0)).join(' ')} MB`,
    growth < FLAT_MB,
  );
});
