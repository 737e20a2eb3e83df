import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createCli } from '@agent-loop/cli';
import { expect, test } from 'vitest';
import { createWorld, type World } from './support/world.ts';

async function judge(world: World, command: string, cwd = world.dir) {
  const input = JSON.stringify({ cwd, session_id: 'one', tool_name: 'Bash', tool_input: { command } });
  return world.cli(['guard'], { input, cwd: world.root });
}

async function roleClone(defaultBranch = 'main') {
  const world = await createWorld({ defaultBranch, files: { 'src/a.txt': '' } });
  world.write({ '.agent-loop/role': 'executor\n' });
  return world;
}

test('refuses with exit 2 and a reason, anywhere in a clone with a role and nowhere else', async () => {
  const world = await roleClone();
  const worktree = join(world.root, 'worktree');
  world.git('worktree', 'add', '--detach', worktree);
  symlinkSync(join(world.dir, 'src'), join(world.root, 'link'));

  for (const cwd of [join(world.dir, 'src'), join(worktree, 'src'), join(world.root, 'link')]) {
    const refusal = { exitCode: 2, stdout: '', stderr: expect.stringMatching(/^agent-loop: .*merge.*\n$/) };
    expect(await judge(world, 'gh pr merge 1', cwd)).toMatchObject(refusal);
  }
  const silence = { exitCode: 0, stdout: '', stderr: '' };
  expect(await judge(world, 'git status')).toMatchObject(silence);
  expect(await judge(world, 'gh pr merge 1', world.root)).toMatchObject(silence);
  expect((await judge(world, `git -C ${world.dir} push`, world.root)).exitCode).toBe(2);
});

test('refuses exactly the pushes with which real git would change the default branch', async () => {
  const world = await roleClone('trunk');
  world.git('checkout', '--track', '-b', 'topic', 'origin/trunk');
  world.git('commit', '--allow-empty', '-m', 'Work');
  world.git('branch', '--force', 'trunk', 'topic');
  const cases = [
    ['simple', 'origin main:main'],
    ['simple', 'origin HEAD:main'],
    ['simple', 'origin HEAD:trunk'],
    ['simple', 'origin trunk:other'],
    ['simple', 'origin :'],
    ['simple', '--all'],
    ['simple', 'origin'],
    ['upstream', 'origin'],
    ['upstream', 'origin topic'],
    ['upstream', 'origin topic:topic'],
    ['current', 'origin'],
    ['matching', 'origin'],
  ] as const;

  const verdicts = new Set();
  for (const [mode, args] of cases) {
    world.git('config', 'push.default', mode);
    const reaches = plannedPush(world, args).includes(':refs/heads/trunk\t');
    const { exitCode } = await judge(world, `git push ${args}`);
    expect({ mode, args, exitCode }).toEqual({ mode, args, exitCode: reaches ? 2 : 0 });
    verdicts.add(exitCode);
  }
  expect(verdicts.size).toBe(2);
});

function plannedPush(world: World, args: string): string {
  try {
    return world.git('push', '--dry-run', '--porcelain', ...args.split(' '));
  } catch {
    return 'git itself refuses';
  }
}

test('knows the previous branch, aliases and a superseded session', async () => {
  const world = await roleClone();
  world.git('checkout', '-b', 'topic');
  world.git('config', 'alias.ship', 'push origin main');
  expect((await judge(world, 'git checkout - && git push')).stderr).toContain('default branch (main)');
  expect((await judge(world, 'git ship')).stderr).toContain('default branch (main)');

  world.write({ '.agent-loop/session': '{"owner":{"id":"two","at":1},"superseded":["one"]}' });
  expect((await judge(world, 'ls')).stderr).toContain('session two took over');
});

test('a guard that fails refuses', async () => {
  const world = await roleClone();
  world.write({ '.git/config': '[broken' });
  expect(await judge(world, 'git push origin topic')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('the guard failed'),
  });
});

test('every package with a command has the same bin stub', () => {
  const read = (folder: string) =>
    readFileSync(new URL(`${folder}/bin/agent-loop.cjs`, import.meta.url), 'utf8');
  for (const adapter of readdirSync(new URL('../../../adapters', import.meta.url))) {
    const manifest = readFileSync(
      new URL(`../../../adapters/${adapter}/package.json`, import.meta.url),
      'utf8',
    );
    if (JSON.parse(manifest).bin) expect(read(`../../../adapters/${adapter}`)).toBe(read('..'));
  }
});

test('a program made with createCli has the guard too', async () => {
  const world = await roleClone();
  const run = (command: string) => {
    const stdin = Readable.from([JSON.stringify({ tool_input: { command } })]);
    return createCli({ adapters: [] }).run(['guard'], {
      cwd: world.dir,
      env: world.env,
      stdin,
      stderr: { write: () => true },
    });
  };
  expect([await run('gh pr merge 1'), await run('git status')]).toEqual([2, 0]);
});
