import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI_PATH } from './support/cli-process.ts';
import { agentsFile, createWorld, type World } from './support/world.ts';

const SETTINGS = '.claude/settings.local.json';

async function healthy(tools = ['claude'], role = ['executor']): Promise<World> {
  const world = await createWorld({ config: { agents: 'claude-code' } });
  for (const tool of tools) world.addProgram(tool, 'exit 1');
  world.addProgram('agent-loop', `exec node '${CLI_PATH}' "$@"`);
  await world.cli(['setup', ...role]);
  return world;
}

async function failuresOf(world: World, env = {}): Promise<string> {
  const { stdout, exitCode } = await world.cli(['doctor'], { env });
  expect(exitCode).toBe(1);
  return stdout.match(/^FAIL.*/gm)?.join('\n') ?? '';
}

test("proves every tool's hook and the pre-push hook, and writes nothing", async () => {
  const world = await healthy(['claude', 'gemini', 'codex', 'kiro-cli']);
  world.addProgram('greptile', '[ "$1" = --version ] && echo 3.0.0 || echo Not signed in.');
  const requests = world.standIn.requests.length;
  const { stdout, exitCode } = await world.cli(['doctor']);
  expect(stdout).not.toContain('FAIL');
  expect(exitCode).toBe(0);
  expect(stdout.match(/hook refused a merge/g)).toHaveLength(4);
  expect(stdout).toContain('refused a push to main');
  expect(stdout).toMatch(/warn +greptile.*greptile login/);
  expect(world.standIn.requests.slice(requests).filter(({ method }) => method !== 'GET')).toEqual([]);
});

test('proves the hook of a clone without a role', async () => {
  const world = await healthy(['claude'], []);
  expect((await world.cli(['doctor'])).stdout).toContain('refused a merge (it applies once');
});

test('fails for a guard that is hollow, crashes, is missing or is switched off', async () => {
  const world = await healthy();
  world.addProgram('agent-loop', 'exit 0');
  expect(await failuresOf(world)).toContain('let a merge through');
  world.addProgram('agent-loop', 'exit 1');
  expect(await failuresOf(world)).toContain('crashes');
  rmSync(join(world.bin, 'agent-loop'));
  expect(await failuresOf(world)).toContain('cannot find agent-loop on PATH');

  world.write({ [SETTINGS]: world.read(SETTINGS).replace('{', '{"disableAllHooks": true,') });
  rmSync(join(world.dir, '.git/hooks/pre-push'));
  expect(await failuresOf(world)).toMatch(/switched off.*\n.*pre-push: the hook is missing/);
});

test('names each other failure with its fix, and goes on after it', async () => {
  const world = await createWorld({ config: { agents: 'gemini', 'trusted-authors': 'teammate' } });
  expect(await failuresOf(world)).toMatch(
    /add operator to trusted-authors\n.*missing in-progress.*agent-loop setup.*\n.*npm install -g @google\/gemini-cli/,
  );
  expect(await failuresOf(world, { GH_TOKEN: '' })).toMatch(/GH_TOKEN.*\n.*agents/);
  expect(await failuresOf(world, { GH_TOKEN: 'wrong' })).toMatch(/^FAIL +token/);
  expect(await failuresOf(world, { GH_TOKEN: world.standIn.tokenOf('outsider') })).toMatch(
    /^FAIL +(token|repository)/,
  );
  world.repo.push('main', { 'AGENTS.md': agentsFile({ 'max-rounds': 'many' }) });
  expect(await failuresOf(world)).toMatch(/config: AGENTS.md line \d+: max-rounds/);
});

test('warns of a greptile that greploop would refuse', async () => {
  const world = await createWorld();
  world.addProgram('greptile', 'echo 2.4.0');
  expect((await world.cli(['doctor'])).stdout).toMatch(/^warn +greptile: .*version 3 or later/m);
});
