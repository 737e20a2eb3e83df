import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/world.ts';
import { createProject, run, runArgs, said, tasks, WILLING } from './project.ts';

const isClaim = ({ body }) => JSON.stringify(body ?? '').includes('Claimed by');

test('a locked issue is told of and set aside, and the next is taken', async () => {
  const world = await createProject();
  world.repo.createIssue({ title: 'Second' });
  const body = { message: 'Unable to create comment because issue is locked.' };
  world.standIn.fault({ method: 'POST', path: /issues\/1\/comments/, status: 403, body, times: Infinity });
  const output = await run(world);
  expect(output).toMatch(/#1 .*locked/);
  expect(output).toContain('MERGE_READY #3');
  expect([world.turns.map(({ brief }) => brief.issue), world.repo.labels(1)]).toEqual([
    [2, 2],
    ['is-blocked'],
  ]);
});

test('a refusal after a turn parks the issue with its words, and the paid work is delivered on resuming', async () => {
  const world = await createProject();
  const body = { message: 'Validation Failed', errors: [{ message: 'The title breaks a rule' }] };
  world.standIn.fault({ method: 'POST', path: /pulls$/, status: 422, body });
  await run(world);
  expect(said(world, 1).at(-1)).toMatch(/BLOCKED: .*breaks a rule/);
  const status = JSON.parse((await world.cli(['status', '--json'])).stdout);
  expect([status.inProgress, status.parked.length]).toEqual([[], 1]);

  world.repo.removeLabel(1, 'is-blocked');
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review']);
});

test('a claim that the next reads lack is not made again', async () => {
  const world = await createProject();
  const lag = () =>
    world.standIn.fault({ method: 'GET', path: /issues\/1\/comments/, stale: true, times: 3 });
  world.standIn.fault({ method: 'POST', when: isClaim, after: lag });
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(said(world, 1)).toEqual(['[executor] Claimed by clone']);
});

test('an issue that is transferred during its turn is dropped, and nothing is written to its new repository', async () => {
  const world = await createProject();
  const other = world.standIn.createRepo({ name: 'operator/gadgets' });
  let moved = [];
  await run(world, {
    implement(turn) {
      world.repo.transfer(1, other);
      moved = structuredClone(other.comments(1));
      return WILLING.implement(turn);
    },
  });
  expect([tasks(world), world.repo.pulls(), other.comments(1)]).toEqual([['implement'], [], moved]);
});

test('a default branch that is renamed during a run is followed', async () => {
  const world = await createProject();
  const running = world.spawnCli(runArgs(world));
  await until(() => running.stdout.includes('MERGE_READY #2'));
  world.repo.renameBranch('main', 'trunk');
  world.repo.createIssue({ title: 'Second' });
  await until(() => running.stdout.includes('MERGE_READY #4'));
  expect(world.repo.pull(4).base).toBe('trunk');
});

test('a gate that fails and then passes on the same files is a flake, and costs no turn', async () => {
  const gate = 'test ! -f issue-1.txt || test -f ../seen || { touch ../seen; exit 1; }';
  const world = await createProject({ config: { 'quality-gates': gate } });
  expect(await run(world)).toContain('quality-gates failed and then passed');
  expect(tasks(world)).toEqual(['implement', 'review']);
});

test('status gives the command that takes over what another clone has claimed', async () => {
  const world = await createProject();
  const { repo } = world;
  repo.comment(1, '[executor] Claimed by elsewhere');
  repo.addLabel(1, 'in-progress');
  repo.openPull({ branch: 'theirs', body: 'Closes #1', files: { 'a.txt': 'a' } });
  repo.comment(2, 'Please rename a.');
  expect((await world.cli(['status', '--json'])).stdout).toContain('`agent-loop run 2` takes it over');
});

test('stopped in a turn and started again without its worktree, it gets a fresh one', async () => {
  const world = await createProject();
  const running = world.spawnCli(runArgs(world, { implement: () => new Promise(() => {}) }));
  await until(() => world.turns.length > 0);
  await running.kill();
  const { workdir } = world.turns[0];
  rmSync(join(workdir.slice(0, workdir.indexOf('/clones/')), 'clones'), { recursive: true });
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
  // Only the two launches that started are rounds.
  expect(JSON.parse((await world.cli(['status', '--json'])).stdout).needsYou[0].rounds).toBe(2);
});

test('a push that the server refuses goes to the operator with its words, and spends no turn', async () => {
  const world = await createProject();
  const hook = join(world.repo.remote.replace('file://', ''), 'hooks', 'pre-receive');
  mkdirSync(dirname(hook), { recursive: true });
  const words = 'error: GH013: Repository rule violations found';
  writeFileSync(hook, `#!/bin/sh\necho '${words}' >&2\nexit 1\n`, { mode: 0o755 });
  await run(world);
  expect([tasks(world), said(world, 1).at(-1)]).toEqual([
    ['implement'],
    expect.stringMatching(/BLOCKED: .*GH013/),
  ]);

  rmSync(hook);
  world.repo.removeLabel(1, 'is-blocked');
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review']);
});

test('a flake is rerun once the other jobs of its run have ended', async () => {
  const world = await createProject();
  const { repo } = world;
  await run(world);
  let reruns = 0;
  repo.events.on('rerun', () => reruns++);
  repo.setCheck(2, { name: 'test', conclusion: 'failure' });
  repo.setCheck(2, { name: 'slow', status: 'in_progress' });
  const flakes = [{ check: 'test', evidence: 'The runner lost its network.' }];
  const running = world.spawnCli(
    runArgs(world, { address: () => ({ outcome: 'done', summary: 'A flake.', flakes }) }),
  );
  await running.waitFor('once the other jobs of its run have ended');
  repo.setCheck(2, { name: 'slow', conclusion: 'success' });
  await running.waitFor('answered without a push');
  expect([reruns, tasks(world).slice(2)]).toEqual([1, ['address']]);
});

test('a new issue is claimed before the many pull requests that wait for the operator are read', async () => {
  const world = await createProject({ config: { 'max-open-prs': 100 } });
  for (let count = 0; count < 12; count++) {
    world.repo.openPull({ branch: `waiting-${count}`, files: { 'a.txt': `${count}` }, draft: true });
    world.repo.addLabel(count + 2, 'needs-operator');
  }
  const running = world.spawnCli(runArgs(world));
  await running.waitFor('claimed: ');
  const before = world.standIn.requests;
  const paths = before.slice(0, before.findIndex(isClaim)).map(({ path }) => path);
  expect(before.some(isClaim)).toBe(true);
  expect(paths.filter((path) => /pulls\/\d/.test(path))).toEqual([]);
});
