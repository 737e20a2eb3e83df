import { exec } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createWorld, until } from './world.ts';

test('a real push from the clone moves the pull request and starts CI', async () => {
  const world = await createWorld({ files: { 'check.sh': 'echo fine\n' } });
  world.repo.runCi({ command: 'sh check.sh' });
  const pr = world.repo.openPull({ branch: 'topic' });
  world.git('fetch', '-q', 'origin', `refs/pull/${pr}/head`);
  world.git('checkout', '-q', 'FETCH_HEAD');
  world.write({ 'check.sh': 'echo broken; exit 3\n' });
  world.git('commit', '-qam', 'Break the check');
  const first = world.repo.pull(pr).head;
  const moved = new Promise((resolve) => world.repo.events.once('pull-head', resolve));
  world.git('push', '-q', 'origin', 'HEAD:refs/heads/topic');

  expect(await moved).toMatchObject({ head: world.git('rev-parse', 'HEAD') });
  expect(await until(() => world.repo.checks(first)[0].conclusion)).toBe('success');
  expect(await until(() => world.repo.checks(pr)[0].conclusion)).toBe('failure');
  expect(world.repo.checks(pr)[0].log).toContain('broken');
});

test('an agent command is answered by a function in the test', async () => {
  const world = await createWorld();
  const command = world.agent((turn) => {
    turn.write({ 'made.txt': turn.prompt });
    turn.print('working');
    return { outcome: 'blocked', reason: turn.brief.task };
  });
  world.write({ 'brief.json': '{"task":"implement"}' });
  const env = {
    ...world.env,
    AGENT_LOOP_BRIEF: 'brief.json',
    AGENT_LOOP_RESULT: join(world.dir, 'result.json'),
  };
  const { stdout } = await promisify(exec)(`echo prompt | ${command}`, { cwd: world.dir, env });

  expect(stdout).toBe('working');
  expect(world.read('made.txt')).toBe('prompt\n');
  expect(JSON.parse(world.read('result.json'))).toEqual({ outcome: 'blocked', reason: 'implement' });
  expect(world.turns).toHaveLength(1);
});
