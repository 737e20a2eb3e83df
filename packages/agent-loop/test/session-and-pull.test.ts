import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentsFile, createWorld } from './support/world.ts';

test('a new session takes the clone over, and the guard stops the old one', async () => {
  const world = await createWorld({ files: { 'src/a.txt': 'a' } });
  const session = async (...args: string[]) =>
    (await world.cli(['session', ...args], { cwd: join(world.dir, 'src') })).stdout;

  expect(await session('--start', 'one')).toBe('NEW\n');
  expect(await session('--start', 'two')).toMatch(/^TOOK_OVER one \d+\n$/);
  expect(await session('--beat', 'one')).toBe('SUPERSEDED two\n');
  expect(world.git('status', '--porcelain')).toBe('');

  world.write({ '.agent-loop/role': 'executor\n' });
  const input = JSON.stringify({ cwd: world.dir, session_id: 'one', tool_name: 'Edit', tool_input: {} });
  expect((await world.cli(['guard'], { input })).stderr).toContain('superseded');
  expect(await session('--release', 'two')).toBe('RELEASED\n');
  expect(JSON.parse(world.read('.agent-loop/session'))).toEqual({
    version: 1,
    owner: null,
    superseded: ['one'],
  });
});

test("session reads protocol 0.2's file, sets a damaged one aside, and refuses two actions", async () => {
  const world = await createWorld();
  world.write({
    '.agent-loop/session': `{"owner":{"id":"old","at":${Date.now() - 90_000}},"superseded":[]}`,
  });
  expect((await world.cli(['session', '--start', 'new'])).stdout).toMatch(/^TOOK_OVER old (9\d|\d{3})\n$/);

  world.write({ '.agent-loop/session': '{' });
  const afresh = await world.cli(['session', '--start', 'new']);
  expect(afresh).toEqual({
    stdout: 'NEW\n',
    stderr: expect.stringContaining('could not be read'),
    exitCode: 0,
  });
  expect((await world.cli(['session', '--start', 'a', '--beat', 'a'])).exitCode).toBe(1);
});

test('pull names the rule files that changed, as the rules stand afterwards', async () => {
  const world = await createWorld();
  const before = world.git('rev-parse', 'HEAD').slice(0, 12);
  const rules = agentsFile({ rules: './z.md, rules/, z.md' });
  const files = { 'AGENTS.md': rules, 'rules/my style.md': 'a', 'z.md': 'z', 'rules.txt': 'not one' };
  const after = world.repo.push('main', files).slice(0, 12);

  expect((await world.cli(['pull', '--start', '/start', '--milestone', 'A "b"'])).stdout.split('\n')).toEqual(
    [
      'RULES_CHANGED: AGENTS.md z.md rules/my style.md',
      `  git diff ${before}..${after} -- AGENTS.md z.md 'rules/my style.md'`,
      'RESTART: exit this session, start a new one in this clone, then run: /start --milestone "A \\"b\\""',
      '',
    ],
  );
  world.repo.push('main', { 'other.md': 'b' });
  expect(await world.cli(['pull'])).toEqual({ stdout: '', stderr: '', exitCode: 0 });
  expect(world.read('other.md')).toBe('b');
});

test('pull never merges, and still says how to restart', async () => {
  const world = await createWorld();
  world.git('config', 'pull.rebase', 'true');
  world.git('commit', '--allow-empty', '-m', 'Mine');
  world.repo.push('main', { 'other.md': 'b' });
  expect(await world.cli(['pull', '--start', '/start'])).toEqual({
    stdout: expect.stringMatching(/^RESTART: .* \/start\n$/),
    stderr: expect.stringMatching(/^pull: fatal: .+\n$/),
    exitCode: 2,
  });
  expect((await world.cli(['pull', '--milestone', 'A'])).exitCode).toBe(1);
});
