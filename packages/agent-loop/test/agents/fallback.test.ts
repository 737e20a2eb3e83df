import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, IMPLEMENTED, run, tasks, WILLING } from '../run/project.ts';
import { acpAgent } from './launching.ts';

test('at a usage limit the fallback finishes the turn in the same worktree, for no round, and the first agent returns', async () => {
  const world = await createProject({ config: { 'max-rounds': 1 } });
  const signedOut = acpAgent({ answer: { error: { code: -32000, message: 'Sign in.' } } });
  const spare = acpAgent({ write: 'second-half.txt', result: IMPLEMENTED });
  const pause = join(world.env.AGENT_LOOP_HOME, 'store/pauses/agent-command.json');
  const implement = ({ write, print, exit }) => {
    write({ 'first-half.txt': 'written\n' });
    print('You have hit your usage limit. Try again in 5 hours.');
    exit(1);
  };
  const flags = ['--fallback', signedOut, '--fallback', spare];
  const output = await run(world, { implement }, [...flags, '--role', 'executor']);

  expect(output).toMatch(/acp:node .* takes this turn; agent-command is paused until .*usage limit/);
  expect(['first-half.txt', 'second-half.txt'].map((path) => world.repo.file(path, 2))).toEqual([
    'written\n',
    'written\n',
  ]);

  const stored = JSON.parse(world.read(pause));
  writeFileSync(pause, JSON.stringify({ ...stored, value: { ...stored.value, until: Date.now() } }));
  expect(await run(world, WILLING, flags)).toMatch(/^MERGE_READY #2 /m);
  expect(tasks(world)).toEqual(['implement', 'review']);
  const { turns } = JSON.parse((await world.cli(['log', '1', '--json'])).stdout);
  expect(turns.map(({ agent, ending }) => [agent, ending.kind])).toEqual([
    ['agent-command', 'turned-away'],
    [signedOut, 'turned-away'],
    [spare, 'result'],
    ['agent-command', 'result'],
  ]);
});

test('a fallback that is not installed is refused at the start', async () => {
  const world = await createProject({ config: { 'fallback-agents': 'opencode' } });
  const { exitCode, stderr } = await world.cli(['run', '--until-idle', '--agent-command', 'true']);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('npm install -g opencode-ai')]);
});
