import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, run, runArgs } from '../run/project.ts';
import { createWorld } from '../support/world.ts';

const writesOf = ({ standIn }) => standIn.requests.filter(({ method }) => method !== 'GET');
const ALL = {
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  statuses: 'read',
  checks: 'read',
  actions: 'read',
};

test('a repository with other commits than origin is refused before any turn or write', async () => {
  const world = await createProject();
  const other = world.standIn.createRepo({
    name: 'operator/other',
    files: { 'AGENTS.md': '## Agent loop\n\nmax-rounds: 2\n' },
  });
  other.createIssue({ title: 'Not here' });
  const { exitCode, stderr } = await world.cli(runArgs(world, {}, '--until-idle', '--repo', other.name));
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining('origin is not the repository operator/other'),
  ]);
  const setup = await world.cli(['setup', '--repo', 'operator/other']);
  expect(setup.stderr).toContain('origin is not the repository operator/other');
  expect([writesOf(world), world.turns, [...world.repo.state.branches.keys()]]).toEqual([[], [], ['main']]);

  world.git('config', 'remote.origin.pushurl', other.remote);
  expect((await world.cli(['doctor'])).stdout).toMatch(/FAIL +origin: origin's push address is not/);
});

test('a fork that is up to date is told from an old name by its other branches', async () => {
  const world = await createWorld();
  const fork = join(world.root, 'fork.git');
  world.git('clone', '--quiet', '--bare', world.repo.remote, fork);
  world.repo.openPull();
  const originLine = async (name, path) => {
    const address = `https://git.example.invalid/${name}`;
    world.git('config', `url.${path}.insteadOf`, address);
    world.git('remote', 'set-url', 'origin', address);
    return (await world.cli(['doctor'])).stdout.match(/^\w+ +origin:.*/m)[0];
  };
  expect(await originLine('me/widgets', fork)).toMatch(/^FAIL.*lacks the branch of #1/);
  expect(await originLine('operator/old-name', world.repo.remote)).toMatch(/^ok/);
});

test("a private member's token takes an issue to ready, and one that would not be heard stops at the start", async () => {
  const world = await createProject({ isOrganization: true });
  world.env.GH_TOKEN = world.standIn.addUser('hidden', { association: 'CONTRIBUTOR', role: 'write' });
  expect(await run(world)).toContain('MERGE_READY');

  world.standIn.requests.length = 0;
  world.env.GH_TOKEN = world.standIn.addUser('visitor', { association: 'CONTRIBUTOR' });
  const { exitCode, stderr } = await world.cli(runArgs(world, {}, '--until-idle'));
  expect([exitCode, stderr, writesOf(world)]).toEqual([
    1,
    expect.stringContaining('add visitor to trusted-authors'),
    [],
  ]);
});

test("doctor passes an App's token, and names what any kind of token lacks", async () => {
  const world = await createWorld();
  async function tokenLines(login, options) {
    const env = { GH_TOKEN: world.standIn.addUser(login, { association: 'COLLABORATOR', ...options }) };
    return (await world.cli(['doctor'], { env })).stdout.match(/^\w+ +token:.*/gm).join('\n');
  }
  expect(await tokenLines('loop[bot]', { token: 'ghs_app', grants: ALL })).toMatch(/^ok .*$/);
  expect(
    await tokenLines('fine', {
      token: 'github_pat_a',
      grants: { ...ALL, issues: 'read', checks: undefined },
    }),
  ).toMatch(/^warn .*"Checks: read".*\nFAIL .*"Issues: write".*$/);
  expect(await tokenLines('classic', { scopes: ['gist'] })).toMatch(/^FAIL .*scope "repo"/);
  expect([world.repo.state.items, world.repo.state.branches.size]).toEqual([[], 1]);
});
