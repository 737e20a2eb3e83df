import { appendFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../test/architecture/sources.ts';
import { copyRepository, run, scratchFolder, tool } from './scratch.ts';

const copy = scratchFolder();
const PACKAGES = ['packages', 'adapters'].flatMap((top) =>
  readdirSync(join(ROOT, top)).map((name) => `${top}/${name}`),
);

beforeAll(() => copyRepository(copy));

async function cacheKeys(): Promise<Record<string, string>> {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1' };
  const { tasks } = JSON.parse(await run(copy, [tool('turbo'), 'run', 'build', '--dry=json'], env));
  return Object.fromEntries(
    tasks.map(({ taskId, hash }: { taskId: string; hash: string }) => [taskId, hash]),
  );
}

test('a change to anything that a bundle reads changes its cache key', async () => {
  const shared = [
    'core',
    'cli',
    'gitea',
    'github',
    'greptile',
    'rest',
    'review-bots',
    'runtime',
    'stand-in',
  ].map((name) => `packages/${name}/src/index.ts`);
  const files = [
    ...shared,
    'adapters/kiro/src/index.ts',
    'scripts/tsup-presets.ts',
    'tsconfig.json',
    'pnpm-lock.yaml',
  ];
  let before = await cacheKeys();
  expect(await cacheKeys()).toEqual(before);
  for (const file of files) {
    appendFileSync(join(copy, file), '\n');
    const after = await cacheKeys();
    for (const task of ['agent-loop#build', '@agent-loop/kiro#build'])
      expect(after[task], file).not.toBe(before[task]);
    before = after;
  }
});

test('a release gives every package the same next version, and a changelog', async () => {
  const versions = (): string[] => [
    ...new Set(
      PACKAGES.map((folder) => JSON.parse(readFileSync(join(copy, folder, 'package.json'), 'utf8')).version),
    ),
  ];
  const [major, minor] = versions()[0]?.split('.').map(Number) ?? [];
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  writeFileSync(join(copy, '.changeset/trial.md'), '---\n"@agent-loop/core": minor\n---\n\nA trial.\n');
  await run(copy, [tool('changeset'), 'version']);

  expect(versions()).toEqual([`${major}.${Number(minor) + 1}.0`]);
  expect(readFileSync(join(copy, 'packages/core/CHANGELOG.md'), 'utf8')).toContain('A trial.');
});
