// `simulate [COUNT]` plays that many histories on every core. `simulate --seed N` prints one as a script.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { type HistoryOutcome, simulate } from '@agent-loop/testkit/internal';
import { bundleSimulator } from './bundle.ts';

const BATCH = 100;
const REPORT_EVERY = 5000;

type Outcome = Omit<HistoryOutcome, 'script'> & { seed: number };

async function replay(seed: number): Promise<boolean> {
  const { script, violation } = await simulate(seed);
  console.log(script().join('\n'));
  return violation === null;
}

async function explore(first: number, count: number, bundle: string): Promise<boolean> {
  const total = { histories: 0, turns: 0, merged: 0, violations: 0 };
  const startedAt = Date.now();
  const report = (): void => {
    const counts = Object.entries(total).map(([name, value]) => `${value.toLocaleString('en-US')} ${name}`);
    console.log(`${counts.join(', ')} (${Math.round((Date.now() - startedAt) / 1000)} s)`);
  };
  const seeds = Array.from({ length: count }, (_, index) => first + index);

  async function keepBusy(): Promise<void> {
    const worker = new Worker(new URL('worker.mjs', import.meta.url), {
      workerData: bundle,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    while (seeds.length > 0) {
      worker.postMessage(seeds.splice(0, BATCH));
      const [outcomes] = (await once(worker, 'message')) as [Outcome[]];
      for (const { seed, violation, turns, merged } of outcomes) {
        if (violation !== null) console.log(`seed ${seed}: ${violation}`);
        total.violations += Number(violation !== null);
        total.turns += turns;
        total.merged += merged;
        if (++total.histories % REPORT_EVERY === 0 || total.histories === count) report();
      }
    }
    await worker.terminate();
  }

  await Promise.all(Array.from({ length: availableParallelism() }, keepBusy));
  if (total.violations > 0) console.log('Replay one with: npm run simulate -- --seed SEED');
  return total.violations === 0;
}

function wholeNumber(text: string): number {
  if (/^\d{1,8}$/.test(text)) return Number(text);
  console.error(`"${text}" is not a whole number. Usage: simulate [COUNT] [--from SEED] | --seed SEED`);
  return process.exit(1);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, from: { type: 'string', default: '0' } },
});
const folder = mkdtempSync(join(tmpdir(), 'agent-loop-simulation-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const bundle = join(folder, 'simulator.cjs');
await bundleSimulator(bundle);
const hasHeld =
  values.seed === undefined
    ? await explore(
        wholeNumber(values.from),
        wholeNumber(positionals[0] ?? '100000'),
        pathToFileURL(bundle).href,
      )
    : await replay(wholeNumber(values.seed));
process.exitCode = hasHeld ? 0 : 1;
