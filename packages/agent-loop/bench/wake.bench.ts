// From an operator's comment to the start of its agent, at the default interval, while the baseline polls too.
import { setTimeout as sleep } from 'node:timers/promises';
import { seedReadyPulls } from '../test/overnight/idle.ts';
import { until } from '../test/support/world.ts';
import { BASELINE_INTERVAL_MS, judge, LATENCY_MS, median, readSerially, withWorld } from './measure.ts';

const COMMENTS = 15;
/** The comments fall evenly over the baseline's interval, and over ours. */
const SPACING_MS = 8137;
const TARGET_MS = 1500;

await withWorld({}, async (world) => {
  const pulls = seedReadyPulls(world, COMMENTS);
  for (const pull of pulls) world.repo.comment(pull - COMMENTS, '[executor] Claimed by clone');
  world.standIn.setLatency(LATENCY_MS);
  const writtenAt = new Map<number, number>();
  const delays = { ours: new Map<number, number>(), baseline: new Map<number, number>() };
  const notice = (seen: Map<number, number>, pull: number): void => {
    if (!seen.has(pull)) seen.set(pull, performance.now() - (writtenAt.get(pull) ?? Number.NaN));
  };

  const agent = world.agent(({ brief }) => {
    notice(delays.ours, brief.pr ?? 0);
    return { outcome: 'done', summary: 'Because.' };
  });
  const loop = world.spawnCli(['run', '--agent-command', agent]);
  await until(() => loop.stdout.match(/^MERGE_READY/gm)?.length === COMMENTS);

  async function pollAsBaseline(): Promise<void> {
    while (delays.baseline.size < COMMENTS) {
      const next = sleep(BASELINE_INTERVAL_MS);
      await readSerially(world, pulls, (text) => {
        for (const [, pull] of text.matchAll(/Why is (\d+)/g)) notice(delays.baseline, Number(pull));
      });
      if (delays.baseline.size < COMMENTS) await next;
    }
  }
  const baseline = pollAsBaseline();
  for (const pull of pulls) {
    await sleep(SPACING_MS);
    writtenAt.set(pull, performance.now());
    world.repo.comment(pull, `Why is ${pull} so?`);
  }
  await Promise.all([baseline, until(() => delays.ours.size === COMMENTS)]);

  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  const ours = [...delays.ours.values()];
  judge(
    `comment to agent: median ${seconds(median(ours))}, slowest ${seconds(Math.max(...ours))} (target ${seconds(TARGET_MS)}); the baseline only sees it after ${seconds(median([...delays.baseline.values()]))}`,
    median(ours) < TARGET_MS,
  );
});
