import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createWorld, type WorldOptions } from '../../test/support/world.ts';

async function workflowFor(options: WorldOptions): Promise<string> {
  const world = await createWorld(options);
  await world.cli(['setup', '--actions']);
  return world.read('.github/workflows/agent-loop.yml');
}

function lint(input: string) {
  return spawnSync('actionlint', ['-'], { input, encoding: 'utf8' });
}

const files = {
  '.github/workflows/ci.yml': 'name: "CI: it\'s C++"\non: push\njobs: {test: {}}\n',
  '.github/workflows/unnamed.yml': 'on: push\njobs: {lint: {}}\n',
};

test.each<[string, WorldOptions]>([
  ['the defaults', {}],
  [
    'trusted authors and CI',
    { config: { 'trusted-authors': 'operator, teammate' }, files, defaultBranch: 'release/1' },
  ],
  ['three agents', { config: { agents: 'executor=codex, reviewer=gemini, qa=kiro' } }],
])('actionlint accepts the workflow for %s', async (_name, options) => {
  expect(lint(await workflowFor(options))).toMatchObject({ status: 0, stdout: '' });
});

test('actionlint reads the condition', async () => {
  expect(lint((await workflowFor({})).replace('github.event_name', 'github.event_nam')).status).toBe(1);
});
