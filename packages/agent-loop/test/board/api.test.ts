import { request } from 'node:http';
import { expect, test } from 'vitest';
import { createProject, run, runArgs, said } from '../run/project.ts';
import { until } from '../support/world.ts';
import { startBoard } from './board.ts';

function statusOf(url: URL, { path = '/api/status', body = '', ...options }) {
  return new Promise((resolve, reject) => {
    request(new URL(path, url), options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(body);
  });
}

test('every request needs the token, our host and our origin, and a body has a limit', async () => {
  const world = await createProject();
  const { url, token, act } = await startBoard(world, [
    'board',
    '--allow-host',
    'https://Board.Example.com/',
  ]);
  const bearer = { authorization: `Bearer ${token}` };
  const asking = (headers, more = {}) => statusOf(url, { headers: { ...bearer, ...headers }, ...more });
  const posting = (body) => asking({}, { method: 'POST', path: '/api/actions', body });

  for (const path of ['/', '/main.js', '/?token=wrong', '/api/status', `/api/status?token=${token}`])
    expect(await statusOf(url, { path }), path).toBe(401);
  expect(await asking({})).toBe(200);
  expect(await asking({ host: 'board.example.com', origin: 'https://board.example.com' })).toBe(200);
  expect(await asking({ host: `other.example.com:${url.port}` })).toBe(403);
  for (const origin of ['https://other.example.com', 'null', 'http://127.0.0.1:1'])
    expect(await asking({ origin }), origin).toBe(403);
  expect(await posting('x'.repeat(300_000))).toBe(413);
  expect(await posting('{')).toBe(400);
  expect(await act('run', 1)).toMatchObject({ status: 400 });
  expect(await act('comment', 1, { text: ' ' })).toMatchObject({ status: 422 });
  expect(await act('park', 99)).toMatchObject({ status: 422 });
  expect(await act('park', 1, { repo: 'operator/other' })).toMatchObject({ status: 422 });
  expect(world.standIn.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

  for (const path of ['/', '/main.js']) {
    const response = await fetch(new URL(`${path}?token=${token}`, url));
    expect(response.headers.get('content-security-policy')).toContain("default-src 'none'");
    expect(await response.text()).not.toContain(world.standIn.tokenOf());
  }
});

test('it agrees with status, merges only the ready head that was shown, and report counts the merge', async () => {
  const world = await createProject();
  await run(world);
  const { head } = world.repo.pull(2);
  // From a folder that is no clone, it knows the repository by the run.
  const { call, act } = await startBoard(world, ['board'], { cwd: world.root });
  const all = JSON.parse((await world.cli(['status', '--all', '--json'], { cwd: world.root })).stdout);
  const { repos } = await call('/api/status');
  expect(repos[0].needsYou).toMatchObject([{ state: 'ready', pr: 2, head }]);
  expect(repos).toEqual([{ ...all.repos[0], takenAt: expect.any(String), quota: expect.any(Object) }]);

  expect(await act('merge', 2)).toMatchObject({ status: 422 });
  expect(await act('merge', 2, { head: 'a'.repeat(40) })).toMatchObject({ status: 409 });
  world.repo.setCheck(2, { name: 'late', conclusion: 'failure' });
  expect(await act('merge', 2, { head })).toMatchObject({
    status: 409,
    error: expect.stringContaining('late'),
  });
  expect(world.repo.pull(2).state).toBe('open');
  world.repo.setCheck(2, { name: 'late', conclusion: 'success' });
  await act('park', 2);
  expect(world.repo.issue(1).labels).toContain('is-blocked');
  expect(await act('merge', 2, { head })).toMatchObject({ status: 409 });
  await act('resume', 2);
  expect(await act('merge', 2, { head })).toEqual({ status: 200, message: '#2 is merged' });
  expect((await call('/api/status')).repos[0].needsYou).toEqual([]);

  const report = JSON.parse((await world.cli(['report', '--since', '1d', '--json'])).stdout);
  expect(report.total).toMatchObject({ merged: 1, closed: 0, rounds: 1, costOfMerge: { turns: 2 } });
  expect(report.jobs).toMatchObject([{ issue: 1, pr: 2, outcome: 'merged' }]);
  expect(report.agents.map(({ agent }) => agent)).not.toContain('unknown');
  expect((await world.cli(['report'])).stdout).toContain('1 merged, 0 closed, 0 parked, for 2 turns');
});

test('a repeated request acts once, an idle board spends no quota, and a lost forge is said', async () => {
  const world = await createProject();
  const { call, act } = await startBoard(world);
  await Promise.all([1, 2, 3].map(() => act('comment', 1, { text: 'In blue, please' })));
  expect(said(world, 1)).toEqual(['In blue, please']);
  await act('park', 1);
  expect((await call('/api/status')).repos[0].parked).toMatchObject([{ issue: 1 }]);

  await call('/api/status');
  const { requests } = world.standIn;
  const before = requests.length;
  await until(() => requests.length > before + 8);
  expect(requests.slice(before).filter(({ status }) => status !== 304)).toEqual([]);

  world.standIn.fault({ status: 404, times: Number.POSITIVE_INFINITY });
  expect(await call('/api/status')).toMatchObject({ repos: [], problems: [{ repo: 'operator/widgets' }] });
});

test('it takes up a repository at its first run, and knows when the runner of a turn has died', async () => {
  const world = await createProject();
  const { call } = await startBoard(world, ['board'], { cwd: world.root });
  expect((await call('/api/status')).repos).toEqual([]);
  const args = runArgs(world, { implement: () => new Promise(() => {}) });
  const underWay = async () => (await call('/api/status')).repos[0].inProgress;

  const runner = world.spawnCli(args);
  await until(() => world.turns.length === 1);
  expect(await underWay()).toMatchObject([{ issue: 1, state: 'working' }]);
  await runner.kill();
  const orphaned = [{ state: 'silent', turn: 'executor', message: expect.stringContaining('cut off') }];
  expect(await underWay()).toMatchObject(orphaned);
  expect(JSON.parse((await world.cli(['status', '--json'])).stdout).inProgress).toMatchObject(orphaned);

  world.spawnCli(args);
  await until(() => world.turns.length === 2);
  expect(await underWay()).toMatchObject([{ issue: 1, state: 'working' }]);
});
