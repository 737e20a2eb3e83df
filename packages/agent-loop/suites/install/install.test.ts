import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../test/architecture/sources.ts';
import { linkTools } from '../../test/support/tools.ts';
import { copyRepository, run, scratchFolder, tool } from './scratch.ts';

const ADAPTERS = ['claude-code', 'gemini', 'generic', 'kiro'];
const LIBRARIES = [
  'core',
  'cli',
  'testkit',
  'acp',
  'board',
  'gitea',
  'github',
  'greptile',
  'rest',
  'review-bots',
  'runtime',
  'sandbox',
  'stand-in',
];
const { version } = JSON.parse(readFileSync(join(ROOT, 'packages/agent-loop/package.json'), 'utf8'));
const scratch = scratchFolder();
const tarballs = join(scratch, 'tarballs');
const tarball = (name?: string): string =>
  join(tarballs, `agent-loop-${name ? `${name}-` : ''}${version}.tgz`);

beforeAll(async () => {
  linkTools(join(scratch, 'tools'));
  await run(ROOT, ['npm', 'run', 'tarballs', '--', tarballs]);
});

/** Installs into a prefix of its own, and uses the command with nothing else of ours in reach. */
async function installAndUse(name: string, ...source: string[]) {
  const prefix = join(scratch, name);
  const home = join(prefix, 'home');
  mkdirSync(join(home, '.agent-loop'), { recursive: true });
  await run(scratch, ['npm', 'install', '--global', '--prefix', prefix, ...source]);
  const env = { HOME: home, PATH: [join(prefix, 'bin'), join(scratch, 'tools')].join(delimiter) };
  const command = (args: string[], input = '') =>
    spawnSync('agent-loop', args, { cwd: home, env, input, encoding: 'utf8' });

  expect(await run(home, ['agent-loop', '--version'], env)).toBe(`${version}\n`);
  const demo = await run(home, ['sh', '-c', 'agent-loop demo 2>&1'], env);
  expect(demo).toMatch(/a check is refuted.*MERGE_READY/s);
  writeFileSync(join(home, '.agent-loop/role'), 'executor\n');
  const refusal = command(['guard'], '{"tool_input":{"command":"gh pr merge 1"}}');
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining('would merge') });
  return command;
}

test('there is one tarball for each package', () => {
  const expected = [undefined, ...ADAPTERS, ...LIBRARIES].map(tarball);
  expect(
    readdirSync(tarballs)
      .map((file) => join(tarballs, file))
      .sort(),
  ).toEqual(expected.sort());
});

test('agent-loop installs from its tarball alone', async () => {
  const command = await installAndUse('all', '--offline', tarball());
  expect(command(['setup', '--adapter', 'other']).stderr).toMatch(/claude-code.*gemini.*kiro.*generic/);
});

test.each(ADAPTERS)('%s installs from its tarball alone, and says how to get another tool', async (name) => {
  const command = await installAndUse(name, '--offline', tarball(name));
  const { stderr } = command(['setup', '--adapter', name === 'kiro' ? 'gemini' : 'kiro']);
  expect(stderr).toContain(`npm uninstall -g @agent-loop/${name}`);
});

test('the repository installs from a git URL', async () => {
  await copyRepository(join(scratch, 'repository'));
  await installAndUse('git', `git+file://${join(scratch, 'repository')}`);
});

test.each([...LIBRARIES, ...ADAPTERS])('%s passes publint and attw', async (name) => {
  await run(scratch, [tool('publint'), 'run', '--strict', tarball(name)]);
  await run(scratch, [tool('attw'), tarball(name), '--profile', 'esm-only', '--no-definitely-typed']);
});

test("an adapter author's program type-checks and runs against the tarballs", async () => {
  const project = join(scratch, 'author');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{"type":"module"}');
  const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const tools = ['vitest', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  await run(project, ['npm', 'install', ...[...LIBRARIES, 'kiro'].map(tarball), ...tools]);
  writeFileSync(
    join(project, 'main.ts'),
    `import { createCli } from '@agent-loop/cli';
    import type { Adapter } from '@agent-loop/core';
    import { kiro } from '@agent-loop/kiro';
    import type { adapterContract } from '@agent-loop/testkit';
    const mine: Adapter = { ...kiro, name: 'mine' };
    // @ts-expect-error It fails only if the declarations are real.
    export const wrong: Parameters<typeof adapterContract>[0] = 1;
    await createCli({ adapters: [mine] }).run(['--version']);`,
  );
  await run(project, [
    join(ROOT, 'node_modules/typescript-native/bin/tsc'),
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
    'main.ts',
  ]);
  expect(await run(project, ['node', 'main.js'])).toBe(`${version}\n`);
});
