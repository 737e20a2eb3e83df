// What an idle hour of `run` costs, on a virtual clock, beside the baseline's.
import { freezeLists, seedReadyPulls, watchIdly } from '../test/overnight/idle.ts';
import { BASELINE_INTERVAL_MS, judge, median, readSerially, withWorld } from './measure.ts';

const HOUR = 3_600_000;
const MAX_A_TICK = 6;
const MAX_A_MINUTE = 300;

for (const count of [10, 100, 1000]) {
  await withWorld({}, async (world) => {
    await readSerially(world, seedReadyPulls(world, count));
    const pass = world.standIn.requests.splice(0).filter(({ status }) => status === 200).length;
    freezeLists(world);
    const { warmUp, charged, perTick, busiestMinute, ready } = await watchIdly(world, [[]], HOUR);

    const plain = perTick.filter((requests) => requests <= MAX_A_TICK).length / perTick.length;
    console.log(
      `${count} ready pull requests; a cold cache took ${warmUp.charged} requests and ${warmUp.minutes.toFixed(0)} minutes`,
    );
    judge(
      `quota in an idle hour: ${charged.length} (baseline ${(pass * HOUR) / BASELINE_INTERVAL_MS})`,
      charged.length === 0,
    );
    judge(
      `requests in a tick: ${median(perTick)} (baseline ${pass}); ${(100 - plain * 100).toFixed(0)}% of ticks also sweep`,
      median(perTick) <= MAX_A_TICK,
    );
    judge(
      `requests in the busiest minute: ${busiestMinute} (target under ${MAX_A_MINUTE})`,
      busiestMinute < MAX_A_MINUTE,
    );
    judge(
      `model calls: ${world.turns.length}; MERGE_READY lines: ${ready}`,
      world.turns.length === 0 && ready === count,
    );
  });
}
