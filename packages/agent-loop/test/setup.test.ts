import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { claudeCode } from '@agent-loop/claude-code';
import { createCli } from '@agent-loop/cli';
import { parseConfig } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { createWorld, type World } from './support/world.ts';

const SETTINGS = '.claude/settings.local.json';
const EXECUTOR = ['setup', 'executor', '--adapter', 'claude-code'];

function everything(world: World) {
  const files = [world.dir, world.home].flatMap((top) =>
    readdirSync(top, { recursive: true, encoding: 'utf8' })
      .map((path) => join(top, path))
      .filter((path) => statSync(path).isFile() && !path.startsWith(world.env.AGENT_LOOP_HOME ?? ''))
      .map((path) => [path, readFileSync(path, 'utf8')]),
  );
  return { files, writes: world.standIn.requests.filter(({ method }) => method !== 'GET').length };
}

test('sets up the tools on PATH; a dry run and a second run change nothing', async () => {
  const world = await createWorld({ config: { 'quality-gates': 'make check', 'pick-label': 'go' } });
  for (const tool of ['claude', 'gemini', 'codex', 'kiro-cli']) world.addProgram(tool, 'exit 1');
  const before = everything(world);
  const dry = await world.cli(['setup', 'Executor', '--dry-run']);
  expect(everything(world)).toEqual(before);

  const real = await world.cli(['setup', 'executor']);
  expect(real).toMatchObject({ exitCode: 0, stdout: dry.stdout.replaceAll(/^would /gm, '') });
  expect(world.read('.agent-loop/role')).toBe('executor\n');
  expect(world.read(SETTINGS)).toContain('Bash(make check');
  expect(existsSync(join(world.home, '.gemini/extensions/agent-loop/hooks/hooks.json'))).toBe(true);
  expect(real.stdout.match(/(?<=create the label ).*/g)).toEqual([
    'in-progress',
    'is-blocked',
    'needs-operator',
    'go',
  ]);
  expect(world.git('status', '--porcelain')).toBe('');

  const after = everything(world);
  expect((await world.cli(['setup'])).stdout).toContain('Nothing to change.');
  expect(everything(world)).toEqual(after);
});

test('without a role it restricts nothing, and operator takes a role away', async () => {
  const world = await createWorld();
  await world.cli(['setup', '--adapter', 'claude-code']);
  expect(JSON.parse(world.read(SETTINGS)).permissions).toBeUndefined();
  expect(existsSync(join(world.dir, '.git/hooks/pre-push'))).toBe(false);

  await world.cli(EXECUTOR);
  expect(world.read(SETTINGS)).toContain('gh pr merge');
  await world.cli(['setup', 'operator']);
  expect(JSON.parse(world.read(SETTINGS)).permissions).toEqual({ allow: [], deny: [] });
  expect(existsSync(join(world.dir, '.agent-loop/role'))).toBe(false);
  world.git('commit', '--allow-empty', '-m', 'Mine');
  world.git('push');
});

test("keeps the user's settings, comments, link and file mode", async () => {
  const world = await createWorld();
  const real = join(world.home, 'settings.json');
  writeFileSync(real, '{\n  // mine\n  "permissions": { "allow": ["Read"] }\n}\n', { mode: 0o600 });
  world.write({ '.claude/other': '' });
  symlinkSync(real, join(world.dir, SETTINGS));
  await world.cli(EXECUTOR);
  expect(world.read(real)).toMatch(/\/\/ mine.*"Read".*agent-loop next/s);
  expect(lstatSync(join(world.dir, SETTINGS)).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
});

test.each([
  ['line 1 is not valid JSON', Buffer.from('{ "permissions": ')],
  ['not saved as UTF-8', Buffer.from('{ "name": "café" }', 'latin1')],
])('leaves alone, and names, settings of which it says "%s"', async (cause, bytes) => {
  const world = await createWorld();
  world.write({ [SETTINGS]: '' });
  writeFileSync(join(world.dir, SETTINGS), bytes);
  const { exitCode, stderr } = await world.cli(EXECUTOR);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(new RegExp(`left ${SETTINGS} alone.*${cause}`));
  expect(readFileSync(join(world.dir, SETTINGS))).toEqual(bytes);
  expect(world.read('.agent-loop/role')).toBe('executor\n');
});

const project = {
  'package.json': '{"scripts":{"lint":"x","test":"y"}}',
  'package-lock.json': '{}',
  '.github/workflows/ci.yml':
    'on: [pull_request]\njobs:\n  unit: {name: "Unit, fast"}\n  lint: {}\n  many: {strategy: {matrix: {a: [1]}}}\n',
  '.github/workflows/deploy.yml': 'on: {push: {branches: [main]}}\njobs: {deploy: {}}\n',
};
const proposed = {
  trustedAuthors: ['operator'],
  pickLabel: 'agent-loop',
  install: 'npm ci',
  qualityGates: 'npm run lint && npm test',
  requiredChecks: ['Unit, fast', 'lint'],
};

test('proposes a block, asks nothing without a terminal, and warns of a public repository', async () => {
  const world = await createWorld({ config: null, files: project, isPrivate: false });
  const { stdout, stderr, exitCode } = await world.cli(['setup', '--repo', 'operator/widgets']);
  expect(exitCode).toBe(0);
  expect(parseConfig(stdout.match(/## Agent loop\n\n.*?\n\n/s)?.[0] ?? '')).toMatchObject({
    config: proposed,
  });
  expect(stdout).toContain('Until the block is pushed, `agent-loop run` takes every issue');
  expect(stderr).toContain('public');
  expect(world.git('status', '--porcelain')).toBe('');
});

test.each([
  ['y\n', 'read'],
  ['\n', 'absent'],
  ['', 'absent'],
])('on a terminal, the answer %j leaves the block %s', async (answer, kind) => {
  const world = await createWorld({ config: null, files: { ...project, 'AGENTS.md': '# Notes' } });
  const output = { write: () => true, isTTY: true };
  const stdin = Object.assign(Readable.from([answer]), { isTTY: true });
  const host = { cwd: world.dir, env: world.env, stdin, stdout: output, stderr: output };
  expect(await createCli({ adapters: [claudeCode] }).run(['setup', '--repo', 'operator/widgets'], host)).toBe(
    0,
  );
  expect(world.read('AGENTS.md')).toMatch(/^# Notes/);
  expect(parseConfig(world.read('AGENTS.md')).kind).toBe(kind);
});

test.each([
  [['setup', 'boss'], 'executor, reviewer, qa, operator'],
  [['setup', '--adapter', 'nope'], 'unknown agent'],
])('%j says the fix and writes nothing', async (args, fix) => {
  const world = await createWorld();
  const before = everything(world);
  expect(await world.cli(args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(fix) });
  expect(everything(world)).toEqual(before);
});

test('--actions writes a workflow once, and never replaces an edited one', async () => {
  const world = await createWorld({
    config: { 'trusted-authors': 'operator', agents: 'gemini' },
    files: project,
  });
  const path = '.github/workflows/agent-loop.yml';
  expect((await world.cli(['setup', '--actions'])).stdout).toContain('AGENT_LOOP_SOURCE');
  expect(world.read(path)).toContain('agent-loop run --until-idle\n');
  expect(world.read(path)).toContain(`contains(fromJSON('["operator"]'), github.event.comment.user.login)`);
  expect(world.read(path)).toContain('npm install -g @google/gemini-cli');
  expect(world.git('status', '--porcelain')).toBe(`?? ${path}`);
  expect((await world.cli(['setup', '--actions'])).stderr).toBe('');

  world.write({ [path]: '# mine\n' });
  expect((await world.cli(['setup', '--actions'])).stderr).toContain(`left ${path} alone`);
  expect(world.read(path)).toBe('# mine\n');
});

test('without a token it installs the skills, which greploop can use, but gives no role', async () => {
  const world = await createWorld();
  const options = { env: { GH_TOKEN: undefined } };
  const before = everything(world);
  const noToken = { exitCode: 1, stderr: expect.stringContaining('no GitHub token') };
  expect(await world.cli(['setup', 'executor', '--adapter', 'kiro'], options)).toMatchObject(noToken);
  expect(everything(world)).toEqual(before);
  expect(await world.cli(['setup', '--adapter', 'kiro'], options)).toMatchObject(noToken);
  expect(world.read('.kiro/skills/agent-loop-greploop/SKILL.md')).toContain('agent-loop greploop');
  expect(world.git('status', '--porcelain')).toBe('');
});
