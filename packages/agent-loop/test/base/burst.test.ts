import { expect, test } from 'vitest';
import { GATED, isToldReady } from './memory-gate.ts';
import { MemoryRun } from './memory-run.ts';

async function threeReady() {
  const run = new MemoryRun({ ...GATED, block: `${GATED.block}\nmax-open-prs: 3` });
  for (const title of ['One', 'Two', 'Three']) run.repo.createIssue({ title });
  const isReady = ({ number, head }) => isToldReady(run, number, head);
  await run.until(() => run.repo.pulls().filter(isReady).length === 3);
  run.gateRuns.length = 0;
  run.tasks.length = 0;
  return run;
}

async function mergeEvery(run: MemoryRun, ms: number, count: number) {
  for (let merged = 0; merged < count; merged++) {
    run.repo.push('main');
    await run.pass(ms);
  }
}

const areAllTried = (run: MemoryRun) =>
  run.repo.pulls().every(({ number }) => isToldReady(run, number, run.repo.head()));

test('a burst of merges under a runner that is watching costs one run of the gates for each pull request', async () => {
  const run = await threeReady();
  await mergeEvery(run, 8000, 12);
  await run.until(() => areAllTried(run));
  expect([run.gateRuns.sort(), run.tasks]).toEqual([['reviewer-1', 'reviewer-2', 'reviewer-3'], []]);
});

test('a burst that begins while the gates run on an earlier merge costs that one run more', async () => {
  const run = await threeReady();
  run.repo.push('main');
  await run.timeline.runFor(600_000, () => run.gateRuns.length > 0);
  await mergeEvery(run, 8000, 12);
  await run.until(() => areAllTried(run));
  expect(run.gateRuns.sort()).toEqual(['reviewer-1', 'reviewer-1', 'reviewer-2', 'reviewer-3']);
});
