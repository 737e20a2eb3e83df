// The workflow as setup writes it, run by act on this machine, against stand-ins for all that it would download.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { APPROVED, createProject, findings, tasks, WILLING } from '../../test/run/project.ts';
import type { World } from '../../test/support/world.ts';
import { JOB_TOKEN, openSite, pack, type Site } from './site.ts';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const by = (login: string, author_association: string, body = '') => ({
  user: { login },
  author_association,
  body,
});

/** Each run gets a new HOME, as on a new runner. Resolves to act's output and whether the job failed. */
function act(world: World, site: Site, event: string, payload: object, values: string[]) {
  const home = mkdtempSync(join(world.root, 'runner-'));
  const repository = { full_name: world.repo.name, default_branch: 'main', fork: false };
  writeFileSync(join(home, 'event.json'), JSON.stringify({ repository, ...payload }));
  const args = [
    [event, '--eventpath', join(home, 'event.json'), '--platform', 'ubuntu-latest=-self-hosted'],
    ['--no-cache-server', '--container-daemon-socket', '-', '--no-skip-checkout', '--action-offline-mode'],
    ...['checkout', 'setup-node'].map((name) => [
      '--local-repository',
      `actions/${name}@v5=${here(`actions/${name}`)}`,
    ]),
    ['--env', `GITHUB_API_URL=${world.standIn.url}`, '--env', `GITHUB_SERVER_URL=${site.url}`],
    ['--env', `GITHUB_REPOSITORY=${world.repo.name}`, '--secret', `GITHUB_TOKEN=${JOB_TOKEN}`],
    values,
  ];
  const env = {
    PATH: world.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    ACT_DISABLE_VERSION_CHECK: '1',
    HTTPS_PROXY: site.url,
    NO_PROXY: '127.0.0.1',
    npm_config_registry: site.url,
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  return new Promise<{ output: string; hasFailed: boolean }>((resolve) => {
    execFile(process.env.ACT_BIN, args.flat(), { cwd: world.dir, env }, (error, stdout, stderr) =>
      resolve({ output: stdout + stderr, hasFailed: error !== null }),
    );
  });
}

test('the workflow takes an issue to MERGE_READY, and starts only for whom it should', async () => {
  const world = await createProject();
  const site = await openSite(
    world,
    world.agent((turn) => {
      if (turn.brief.task !== 'review') return WILLING[turn.brief.task](turn);
      return existsSync(join(turn.workdir, 'fix.txt')) ? APPROVED : findings('It shouts');
    }),
  );
  // This machine is no runner to be thrown away, so nothing is done to it.
  world.addProgram('sudo', 'exit 1');
  symlinkSync(execFileSync('which', ['curl'], { encoding: 'utf8' }).trim(), join(world.bin, 'curl'));
  await world.cli(['setup', '--actions', '--adapter', 'claude-code']);
  const tarball = pack(here('../..'), world);
  world.git('add', '.github', tarball);
  world.git('commit', '-m', 'Run the loop on Actions');
  world.git('push');

  const token = world.standIn.tokenOf();
  const values = [
    '--var',
    `AGENT_LOOP_SOURCE=./${tarball}`,
    '--secret',
    `AGENT_LOOP_TOKEN=${token}`,
    '--secret',
    'ANTHROPIC_API_KEY=dummy',
  ];
  const opened = { action: 'opened', issue: by('operator', 'OWNER') };
  const ignored: [string, object][] = [
    ['issues', { action: 'opened', issue: by('stranger', 'NONE') }],
    ['issue_comment', { action: 'created', comment: by('stranger', 'NONE') }],
    [
      'issue_comment',
      { action: 'created', comment: by('operator', 'OWNER', 'Done.\n\n<!-- agent-loop:v1 {} -->') },
    ],
  ];
  for (const [event, payload] of ignored) {
    const { output, hasFailed } = await act(world, site, event, payload, values);
    expect([hasFailed, output], output).toEqual([false, expect.not.stringContaining('Set up job')]);
  }
  expect(await act(world, site, 'issues', opened, [])).toEqual({
    hasFailed: true,
    output: expect.stringContaining('Set the repository variable AGENT_LOOP_SOURCE'),
  });

  const { output, hasFailed } = await act(world, site, 'issues', opened, values);
  expect([hasFailed, output], output).toEqual([false, expect.stringContaining('MERGE_READY #2')]);
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  expect(world.repo.labels(2)).toContain('needs-operator');
  expect(world.turns[0].env.ANTHROPIC_API_KEY).toBe('dummy');
  expect(JSON.stringify(world.turns)).not.toMatch(new RegExp(`${token}|${JOB_TOKEN}`));
  expect(site.refused).toEqual([]);
});
