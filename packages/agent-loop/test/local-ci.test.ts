import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, until, type World } from './support/world.ts';

const RUN = ['local-ci', '--gate', 'sh gate.sh'];
const HANG = 'echo $$ > "$HOME/gate.pid"; sleep 300';

const open = () =>
  createWorld({
    config: { 'trusted-authors': 'Operator, teammate' },
    files: { 'gate.sh': 'echo fine\n', '.gitignore': 'deps\n' },
  });
const headOf = (world: World, pr: number) => world.repo.pull(pr).head;
const statusesOf = (world: World, commit: string) => world.repo.state.statuses.get(commit) ?? [];
const historyOf = (world: World, commit: string) =>
  statusesOf(world, commit).map(({ state, description }) => `${state}: ${description}`);
const gatePid = ({ home }: World) =>
  until(() => existsSync(join(home, 'gate.pid')) && Number(readFileSync(join(home, 'gate.pid'), 'utf8')));

test('runs each trusted head once, without credentials, and again on request', async () => {
  const world = await open();
  const { repo } = world;
  const gate = 'env; git config alias.planted status; printf "\\033[31m2 failed\\033[0m\\n\\n"; exit 1';
  const [green, red] = [repo.openPull(), repo.openPull({ files: { 'gate.sh': gate } })];
  const strangers = [repo.openPull({ fork: true, as: 'teammate' }), repo.openPull({ as: 'outsider' })];
  const [greenHead, redHead] = [headOf(world, green), headOf(world, red)];

  expect(await world.cli([...RUN, '--log-url', 'http://127.0.0.1/logs/'])).toEqual({
    stdout: `#${green} ${greenHead.slice(0, 7)} success: fine\n#${red} ${redHead.slice(0, 7)} failure: 2 failed\n`,
    stderr: '',
    exitCode: 0,
  });
  expect(historyOf(world, redHead)).toEqual(['pending: queued: sh gate.sh', 'failure: 2 failed']);
  expect(strangers.flatMap((pr) => historyOf(world, headOf(world, pr)))).toEqual([]);
  expect(world.read('.git/config')).not.toContain('planted');

  const logName = statusesOf(world, redHead)[1].url.replace('http://127.0.0.1/logs/', '');
  const log = readFileSync(join(world.env.AGENT_LOOP_HOME, 'local-ci/operator-widgets', logName), 'utf8');
  expect(log).toContain('HOME=');
  expect(log).not.toContain(world.env.GH_TOKEN);

  expect((await world.cli(RUN)).stdout).toMatch(/^NONE \d{4}-/);
  repo.setStatus(green, { context: 'local-ci', state: 'pending' });
  expect((await world.cli(RUN)).stdout).toMatch(/^#\d+ \w{7} success: fine\n$/);
});

test('installs when a lockfile changed, and keeps 200 logs', async () => {
  const world = await open();
  const logs = join(world.env.AGENT_LOOP_HOME, 'local-ci/operator-widgets');
  const old = Array.from({ length: 200 }, (_, pr) => [
    join(logs, `${pr}-${'a'.repeat(12)}-2020-01-01T00Z.log`),
    '',
  ]);
  world.write(Object.fromEntries(old));
  for (const lock of ['a', 'a', 'b', 'broken', 'b'])
    world.repo.openPull({ files: { 'web/yarn.lock': lock } });
  const install = 'echo >> deps; ! grep broken web/yarn.lock';

  const { stdout } = await world.cli(['local-ci', '--gate', 'grep -c "" deps', '--install', install]);
  expect(stdout.match(/(?<= )\w+: .*/g)).toEqual([
    'success: 1',
    'success: 1',
    'success: 2',
    'error: install failed: broken',
    'success: 4',
  ]);
  expect(readdirSync(logs)).toHaveLength(200);
});

test('stops a superseded run, passes over a superseded head, and holds its lock', async () => {
  const world = await open();
  const { repo } = world;
  const [running, queued] = [repo.openPull({ files: { 'gate.sh': HANG } }), repo.openPull()];
  const [runningHead, queuedHead] = [headOf(world, running), headOf(world, queued)];
  const runner = world.spawnCli([...RUN, '--wait', '0.2', '--head-check', '0.2']);
  await gatePid(world);
  expect(await world.cli(RUN)).toMatchObject({ stdout: `RUNNER_RUNNING ${runner.pid}\n`, exitCode: 3 });

  const nextQueued = repo.pushToPull(queued, { 'b.txt': 'b' });
  await until(() => historyOf(world, nextQueued).length > 0);
  const nextRunning = repo.pushToPull(running, { 'gate.sh': 'true' });
  await runner.waitFor(`${nextQueued.slice(0, 7)} success`);
  expect(runner.stdout.trim().split('\n')).toEqual([
    `#${running} ${runningHead.slice(0, 7)} error: superseded by ${nextRunning.slice(0, 7)}: stopped`,
    `#${queued} ${queuedHead.slice(0, 7)} error: superseded by ${nextQueued.slice(0, 7)}: not run`,
    `#${running} ${nextRunning.slice(0, 7)} success: gate passed`,
    `#${queued} ${nextQueued.slice(0, 7)} success: fine`,
  ]);
});

test('a signal or a close leaves the head pending, and a deadline fails it', async () => {
  const world = await open();
  const pr = world.repo.openPull({ files: { 'gate.sh': HANG } });
  const runner = world.spawnCli(RUN);
  await gatePid(world);
  expect(await runner.kill('SIGTERM')).toMatchObject({ stdout: '', exitCode: 143 });

  world.write({ [join(world.home, 'gate.pid')]: null });
  const second = world.spawnCli([...RUN, '--head-check', '0.2']);
  await gatePid(world);
  world.repo.close(pr);
  expect((await second.done).stdout).toMatch(/^NONE /);
  expect(historyOf(world, headOf(world, pr))).toEqual(['pending: queued: sh gate.sh']);

  world.repo.reopen(pr);
  expect((await world.cli([...RUN, '--timeout', '0.2'])).stdout).toContain(
    'failure: gate timed out after 200ms',
  );
});

test("posts no private path, and loses nobody's work", async () => {
  const world = await open();
  world.repo.openPull({ files: { 'gate.sh': 'echo "see $HOME/report"; exit 4' } });
  world.write({ 'README.md': 'edited', 'notes.txt': 'mine' });
  expect(await world.cli(RUN)).toMatchObject({ stderr: expect.stringContaining('uncommitted'), exitCode: 1 });
  expect(world.read('README.md')).toBe('edited');

  world.git('checkout', 'README.md');
  expect((await world.cli(RUN)).stdout).toContain('failure: gate failed (exit 4)');
  world.git('stash', 'pop');
  expect(world.read('notes.txt')).toBe('mine');
});

test('refuses to start where it should not run', async () => {
  const world = await createWorld({ files: { 'src/a.txt': 'a' } });
  const refusal = async (flags: string[], cwd?: string) => {
    const { exitCode, stderr } = await world.cli([...RUN, ...flags], { cwd });
    return exitCode === 1 ? stderr : `exit ${exitCode}`;
  };
  expect(await refusal([])).toContain('nobody is trusted');
  expect(await refusal(['--lockfiles', 'a'])).toContain('needs --install');
  expect(await refusal(['--head-check', '1', '--finish-superseded'])).toContain('cannot be used with');
  expect(await refusal([], join(world.dir, 'src'))).toContain('top of its clone');
  world.write({ '.agent-loop/role': 'executor\n' });
  expect(await refusal([])).toContain("an agent's role");
  world.git('remote', 'set-url', 'origin', 'http://127.0.0.1/operator/other.git');
  expect(await refusal([])).toContain('origin is operator/other');
});
