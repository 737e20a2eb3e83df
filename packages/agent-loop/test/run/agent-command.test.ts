import { expect, test } from 'vitest';
import { createProject, run } from './project.ts';

const BLOCKING = `#!/bin/sh\necho '{"outcome":"blocked","reason":"It ran."}' > "$AGENT_LOOP_RESULT"\n`;

test('a program that is nowhere is refused before any claim', async () => {
  const world = await createProject();
  for (const program of ['absent', '/absent/agent', '~/absent']) {
    const { exitCode, stderr } = await world.cli(['run', '--until-idle', '--agent-command', `${program} -x`]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`\`${program}\` was not found`)]);
  }
  expect(world.repo.comments(1)).toEqual([]);
});

test.each(['./agent.sh', 'tools/agent.sh --fast'])(
  '`%s`, which the worktree lacks, stops the run and parks nothing',
  async (line) => {
    const world = await createProject();
    world.repo.createIssue({ title: 'Wave' });
    world.write({ 'agent.sh': BLOCKING, 'tools/agent.sh': BLOCKING });
    const { exitCode, stderr } = await world.cli(['run', '--until-idle', '--agent-command', line]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('give its full path')]);
    expect([world.repo.labels(1), world.repo.labels(2)]).toEqual([['in-progress'], []]);
    expect((await run(world)).match(/^MERGE_READY/gm)).toHaveLength(2);
  },
);

test('a relative path that the worktree has is run', async () => {
  const world = await createProject();
  world.write({ 'agent.sh': BLOCKING });
  world.git('add', '--chmod=+x', 'agent.sh');
  world.git('commit', '--message', 'Add an agent');
  world.git('push');
  const { stderr } = await world.cli(['run', '--until-idle', '--agent-command', './agent.sh']);
  expect(stderr).toContain('#1 parked: It ran.');
});

test('an agent that never answers stops the run before the queue is parked', async () => {
  const world = await createProject();
  for (const title of ['Wave', 'Nod', 'Bow']) world.repo.createIssue({ title });
  const { exitCode, stderr } = await world.cli(['run', '--until-idle', '--agent-command', 'node absent.js']);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no usable result 5 times in a row')]);
  expect(stderr).toContain('Cannot find module');
  const isParked = [1, 2, 3, 4].map((issue) => world.repo.labels(issue).includes('is-blocked'));
  expect(isParked).toEqual([true, true, false, false]);
  expect((await run(world)).match(/^MERGE_READY/gm)).toHaveLength(2);
});
