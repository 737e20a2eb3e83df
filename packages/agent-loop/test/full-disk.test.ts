import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, run, runArgs, tasks, WILLING } from './run/project.ts';

test('a disk that fills up during a turn names the file and the remedy, and the turn is not lost', async () => {
  const world = await createProject();
  const env = {
    NODE_OPTIONS: `--require "${join(import.meta.dirname, 'support/full-disk.cjs')}"`,
    FULL_DISK: join(world.dir, '../full'),
  };
  function implement(turn) {
    world.write({ '../full': '' });
    return WILLING.implement(turn);
  }
  const { stdout, stderr, exitCode } = await world.cli(runArgs(world, { implement }, '--until-idle'), {
    env,
  });
  expect(stderr).toMatch(/cannot write \S+\/\.agent-loop\/\S+, because its disk is full: free some space/);
  expect([exitCode, stdout + stderr]).toEqual([1, expect.not.stringContaining('ENOSPC')]);

  expect(await run(world)).toContain('MERGE_READY');
  expect(tasks(world)).toEqual(['implement', 'review']);
});
