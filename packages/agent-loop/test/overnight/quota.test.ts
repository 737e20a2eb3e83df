import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROLES } from '@agent-loop/core/internal';
import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { createProject, run, runArgs, tasks } from '../run/project.ts';
import { createWorld } from '../support/world.ts';
import { seedReadyPulls, watchIdly } from './idle.ts';
import { HOUR, MINUTE, withJumpingClock } from './night.ts';

test('an idle run spends no quota and no turn, and makes under 300 requests a minute', async () => {
  const world = await createWorld();
  seedReadyPulls(world, 30);
  const { charged, perTick, busiestMinute, ready } = await watchIdly(world, [[]], 6 * MINUTE);

  expect([charged, world.turns, ready]).toEqual([[], [], 30]);
  expect(perTick.toSorted((left, right) => left - right)[perTick.length >> 1]).toBeLessThanOrEqual(6);
  expect(busiestMinute).toBeLessThan(300);
});

test("three roles in three processes watch 10 idle pull requests on no quota, and under GitHub's secondary limit", async () => {
  const world = await createWorld();
  seedReadyPulls(world, 10);
  const { charged, busiestMinute } = await watchIdly(
    world,
    ROLES.map((role) => ['--role', role]),
    4 * MINUTE,
  );

  expect([charged, world.turns]).toEqual([[], []]);
  expect(busiestMinute).toBeLessThan(900);
});

test('a second role reads from the cache that the first filled', async () => {
  const world = await createWorld();
  seedReadyPulls(world, 5);
  await run(world, {}, ['--role', 'executor']);
  world.standIn.requests.length = 0;

  expect(await run(world, {}, ['--role', 'reviewer'])).toContain('MERGE_READY');
  const charged = world.standIn.requests.filter(({ status }) => status === 200);
  expect(charged.map(({ url }) => url)).toEqual([]);
});

test('with a fifth of the quota left every role pauses until the reset; a secondary limit is waited out', async () => {
  const world = await createProject();
  const { standIn } = world;
  const jump = withJumpingClock(world);
  const loops = ['executor', 'reviewer'].map((role) => world.spawnCli(runArgs(world, {}, '--role', role)));
  await loops[1].waitFor('MERGE_READY #2');

  standIn.setQuota('operator', 1000, 30 * MINUTE);
  for (const loop of loops) await loop.waitFor('that is kept for you');
  world.repo.comment(2, 'One more thing.');
  const oneShot = await world.cli(['pr-watch']);
  expect([oneShot.exitCode, oneShot.stderr]).toEqual([2, expect.stringContaining('paused until')]);
  standIn.requests.length = 0;
  await world.cli(['pr-watch']);
  expect(standIn.requests).toEqual([]);

  standIn.fault({ ...FAULTS.secondaryLimit, method: 'POST' });
  jump(31 * MINUTE);
  await loops[0].waitFor('secondary rate limit');
  jump(2 * MINUTE);
  await loops[0].waitFor('pushed');
  expect(tasks(world).slice(0, 3)).toEqual(['implement', 'review', 'address']);
});

test('a run prunes old replies, turn logs and records of spend', async () => {
  const world = await createProject();
  const jump = withJumpingClock(world);
  await run(world, {}, ['--role', 'executor']);
  const folderOf = (name: string) => join(world.env.AGENT_LOOP_HOME, name);
  const reply = join(folderOf('cache'), 'f'.repeat(32));
  writeFileSync(reply, '');
  jump(8 * 24 * HOUR);
  await run(world);

  expect(existsSync(reply)).toBe(false);
  expect(readdirSync(folderOf('turns')).filter((name) => !name.includes('review'))).toEqual([]);
  expect(readdirSync(folderOf('store/daily-spend'))).toHaveLength(1);
});
