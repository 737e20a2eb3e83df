import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorld } from './support/world.ts';

test.each([
  [['demo', 'nonsense'], 'no demo named "nonsense"'],
  [['demo', '--agent', 'nonsense'], 'nonsense'],
  [['scripted-agent', 'run'], 'run `agent-loop demo`'],
])('%j is refused with its cause, before anything starts', async (args, cause) => {
  const world = await createWorld();
  const { stdout, stderr, exitCode } = await world.cli(args);
  expect(stderr).toContain(cause);
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 1 });
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});
