import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, type World } from './support/world.ts';

const LOGGING_HOOK =
  '#!/bin/sh\n{ basename "$0"; echo "$1"; cat; } > "$HOME/hook.log"\n[ -z "$HOOK_FAILS" ]\n';

async function withWork(files = {}): Promise<World> {
  const world = await createWorld({ defaultBranch: 'trunk', files });
  world.git('commit', '--allow-empty', '-m', 'Work');
  return world;
}

test('the pre-push hook stops every way to the default branch, also from a worktree', async () => {
  const world = await withWork();
  const head = world.repo.head('trunk');
  world.git('remote', 'set-head', 'origin', '--delete');
  await world.cli(['setup', 'reviewer']);
  const worktree = join(world.root, 'worktree');
  world.git('worktree', 'add', '--detach', worktree);

  for (const args of [['push'], ['push', '--all'], ['-C', worktree, 'push', 'origin', 'HEAD:trunk']]) {
    expect(() => world.git(...args)).toThrow('may not push to the default branch (trunk)');
  }
  expect(world.repo.head('trunk')).toBe(head);
  world.git('push', 'origin', 'refs/heads/trunk:refs/heads/main');
  expect(world.repo.head('main')).toBe(world.git('rev-parse', 'HEAD'));
});

test.each(['.git/hooks', '.hooks'])(
  "the user's hook in %s still runs, under its name, and can refuse",
  async (folder) => {
    const world = await withWork();
    if (folder === '.hooks') world.git('config', 'core.hooksPath', folder);
    world.write({ [`${folder}/pre-push`]: LOGGING_HOOK });
    await world.cli(['setup', 'executor']);
    expect((await world.cli(['setup', 'executor'])).stdout).toContain('Nothing to change.');

    expect(() => world.git('push')).toThrow('default branch');
    world.git('push', 'origin', 'HEAD:topic');
    expect(world.read(join(world.home, 'hook.log'))).toMatch(
      /^pre-push\norigin\nHEAD \w+ refs\/heads\/topic 0+\n$/,
    );
    world.env.HOOK_FAILS = '1';
    expect(() => world.git('push', 'origin', 'HEAD:other')).toThrow('failed to push');
    expect(world.git('status', '--porcelain')).toBe('');
  },
);

test('a tracked hook is left alone, with a warning', async () => {
  const world = await withWork({ '.hooks/pre-push': LOGGING_HOOK });
  world.git('config', 'core.hooksPath', '.hooks');
  expect((await world.cli(['setup', 'executor'])).stderr).toContain('no pre-push hook was installed');
  expect(world.git('status', '--porcelain')).toBe('');
});

test("installs a stand-in second-read's hooks, and names each of its guards that is off", async () => {
  const world = await withWork();
  world.addProgram('claude', 'exit 1');
  world.addProgram(
    'second-read',
    `[ "$*" = 'hooks install' ] && for hook in commit-msg pre-push; do echo '# second-read' > .git/hooks/$hook; done`,
  );
  const first = await world.cli(['setup', 'executor']);
  expect(existsSync(join(world.dir, '.git/hooks/commit-msg'))).toBe(true);
  expect(first.stderr).toMatch(/gh shim is not first on PATH.*\n.*Claude Code plugin is missing/);
  expect(first.stderr).not.toContain("'s pre-push hook");
  expect((await world.cli(['setup'])).stdout).toContain('Nothing to change.');

  world.git('config', 'core.hooksPath', '.hooks');
  expect((await world.cli(['setup'])).stderr).toContain('commit-msg hook is switched off by core.hooksPath');
});
