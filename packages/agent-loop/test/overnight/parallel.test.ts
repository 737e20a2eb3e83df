import { expect, test } from 'vitest';
import { createProject, findings, run, runArgs, said, tasks, WILLING } from '../run/project.ts';
import { until } from '../support/world.ts';
import { HOUR, hang } from './night.ts';

test('--parallel 3 runs three turns at once and never four, each in a folder of its own', async () => {
  const world = await createProject();
  world.repo.seed({ issues: 3 });
  let running = 0;
  let most = 0;
  const implement = async (turn) => {
    most = Math.max(most, ++running);
    await until(() => most >= 3);
    // Time for a fourth to start, if it could.
    const requests = world.standIn.requests.length;
    await until(() => world.standIn.requests.length > requests + 40);
    running--;
    return WILLING.implement(turn);
  };
  await run(world, { implement }, ['--parallel', '3', '--role', 'executor']);

  expect(most).toBe(3);
  expect(new Set(world.turns.map((turn) => turn.workdir)).size).toBe(4);
  expect(world.repo.pulls()).toHaveLength(4);
});

test('parallel turns do not overshoot the daily budget', async () => {
  const world = await createProject({ config: { 'daily-budget': '2 turns' } });
  for (let count = 0; count < 4; count++) world.repo.openPull();

  expect(await run(world, {}, ['--parallel', '4', '--role', 'reviewer'])).toContain(
    'daily-budget is used up',
  );
  expect(tasks(world)).toEqual(['review', 'review']);
});

// As on GitHub Actions: every run has an empty home, and a new clone with the same name.
test('runs on fresh machines that overlap or are cut off finish an issue with one pull request', async () => {
  const world = await createProject();
  const fresh = (script = {}) => run(world, script, [], world.machine());
  const cutOff = world.machine().spawnCli(runArgs(world, { implement: hang }, '--until-idle'));
  await until(() => world.turns[0]);
  expect(await fresh()).toContain("another runner's executor is at work");
  await cutOff.kill();
  world.standIn.clock.advance(HOUR);

  await Promise.all([fresh(), fresh(), fresh()]);
  expect(await fresh()).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
  expect([world.repo.pulls().length, said(world, 1).length, said(world, 2).length]).toEqual([1, 1, 1]);
});

test('--until-idle does not end while it holds a job and waits for the loser of the race to withdraw', async () => {
  const world = await createProject();
  world.repo.openPull();
  let rival = 0;
  world.standIn.fault({
    method: 'POST',
    path: /\/comments$/,
    after({ path }) {
      const place = Number(path.split('/').at(-2));
      const { body } = world.repo.comments(place).at(-1);
      rival = world.repo.comment(place, body.replaceAll(/(?<="runner":")[^"]+|(?<=launches-)\w+/g, 'other'));
    },
  });
  const running = world.spawnCli(runArgs(world, {}, '--until-idle', '--role', 'reviewer'));
  await running.waitFor("another runner's reviewer is at work");
  // Far more than a run makes on its way out.
  const requests = world.standIn.requests.length;
  await Promise.race([running.done, until(() => world.standIn.requests.length > requests + 60)]);
  world.repo.deleteComment(rival);

  expect((await running.done).stdout).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['review']);
});

test('runs on fresh machines stay within the issue-budget together, and a launch that was cut off counts', async () => {
  const world = await createProject({ config: { 'issue-budget': '3 turns' } });
  const fresh = () => run(world, { review: () => findings('Wrong') }, [], world.machine());
  const cutOff = world.machine().spawnCli(runArgs(world, { review: hang }, '--until-idle'));
  await until(() => world.turns[1]);
  await cutOff.kill();
  world.standIn.clock.advance(HOUR);
  await Promise.all([fresh(), fresh()]);
  await fresh();

  expect(tasks(world)).toEqual(['implement', 'review', 'review']);
  expect(said(world, 1).filter((text) => text.includes('BLOCKED'))).toEqual([
    expect.stringContaining('the issue-budget is used up'),
  ]);
});
