import { expect, test } from 'vitest';
import { agentsFile, createWorld } from '../support/world.ts';
import { createProject, findings, run, runArgs, said, tasks } from './project.ts';

const writesOf = (world) => world.standIn.requests.filter((request) => request.method !== 'GET');

test('the queue goes lowest first, past what cannot start, up to max-open-prs', async () => {
  const world = await createProject({ config: { 'max-open-prs': 2 } });
  const { repo } = world;
  repo.createIssue({ title: 'After the first', body: 'Depends on #1' });
  repo.createIssue({ title: 'By a stranger', as: 'outsider' });
  repo.createIssue({ title: 'Fourth' });
  repo.createIssue({ title: 'Fifth' });

  const preview = await world.cli(['run', '--dry-run']);
  expect(preview.stdout).toMatch(
    /Queue\n {2}#1 .*claim it.*\n {2}#4 .*claim it.*\n {2}#5 .*max-open-prs\nHeld back\n {2}#2 .*#1.*\n {2}#3 /,
  );
  expect(writesOf(world)).toEqual([]);

  expect(await run(world, {}, ['--role', 'executor'])).toContain('max-open-prs (2) is reached');
  expect((await world.cli(['run', '--dry-run'])).stdout).toContain('#1 (pull request #6)  reviewer: review');
  repo.merge(6);
  await run(world, {}, ['--role', 'executor']);
  repo.addLabel(4, 'is-blocked');
  await run(world, {}, ['--role', 'executor']);
  expect(world.turns.map((turn) => turn.brief.issue)).toEqual([1, 4, 2, 5]);
});

test('pick-label, named issues and a milestone narrow the queue', async () => {
  const world = await createProject({ config: { 'pick-label': 'agent' } });
  world.repo.createIssue({ title: 'Later', labels: ['agent'], milestone: 'v1' });
  world.repo.createIssue({ title: 'Labelled', labels: ['agent'] });
  world.repo.createIssue({ title: 'Named' });
  for (const args of [['4'], ['--milestone', 'v1'], []])
    await run(world, {}, ['--role', 'executor', ...args]);

  expect(world.turns.map((turn) => turn.brief.issue)).toEqual([4, 2, 3]);
});

test('an executor that loses the race to a 0.2 claim leaves no trace', async () => {
  const world = await createProject();
  world.standIn.fault({
    method: 'POST',
    path: '/issues/1/comments',
    skip: 1,
    before: () => world.repo.comment(1, '[executor] Claimed by other'),
  });
  await run(world);

  expect([world.repo.comments(1).map(({ body }) => body), world.repo.labels(1), tasks(world)]).toEqual([
    ['[executor] Claimed by other'],
    [],
    [],
  ]);
});

test("forks and strangers' code are never checked out, and a person's pull request is the executor's only when given", async () => {
  const world = await createWorld({ config: { 'ci-grace': '0s' } });
  const { repo } = world;
  const fork = repo.openPull({ fork: true, as: 'teammate' });
  const strangers = repo.openPull({ as: 'outsider' });
  const mine = repo.openPull();
  await run(world, { review: () => findings('Wrong') });
  expect(world.turns.map(({ brief }) => [brief.task, brief.pr])).toEqual([['review', mine]]);

  const output = await run(world, {}, [`${fork}`, `${strangers}`, `${mine}`]);
  expect(world.turns.slice(1).map(({ brief }) => [brief.task, brief.pr])).toEqual([
    ['address', mine],
    ['review', mine],
  ]);
  expect(output).toContain(`#${fork} is from a fork`);
  expect([said(world, fork), said(world, strangers)]).toEqual([[], []]);
});

test("a thread shared with a reviewer that posts only 0.2's shapes reaches ready", async () => {
  const world = await createProject();
  const { repo } = world;
  const executor = () => run(world, {}, ['--role', 'executor']);
  const sha = () => repo.pull(2).head.slice(0, 7);
  await executor();
  repo.comment(2, '[reviewer] Reviewing (old-clone)');
  repo.comment(2, `[reviewer] Review of ${sha()} against #1.\n\n1. **It shouts.** Evidence: I ran it.`);
  await executor();
  // That reviewer adds the label when it thinks fit. We take it off once, and do not fight.
  for (const _ of [1, 2]) {
    repo.addLabel(2, 'needs-operator');
    await executor();
  }
  expect(writesOf(world).filter((request) => request.method === 'DELETE')).toHaveLength(1);
  repo.comment(2, `[reviewer] LGTM — recheck of ${sha()}: it is quiet now.`);

  expect(await executor()).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'address']);
});

test('two executors started together on the same 20 issues open exactly 20 pull requests', async () => {
  const world = await createWorld({ config: { 'max-open-prs': 50 } });
  const issues = Array.from({ length: 20 }, (_, index) => world.repo.createIssue({ title: `Task ${index}` }));
  await Promise.all(
    [world, world.machine()].map((machine) => run(world, {}, ['--role', 'executor'], machine)),
  );

  expect(world.repo.pulls()).toHaveLength(20);
  expect(world.turns.map((turn) => turn.brief.issue).sort((left, right) => left - right)).toEqual(issues);
  expect(issues.map((issue) => said(world, issue))).toEqual(
    issues.map(() => ['[executor] Claimed by clone']),
  );
});

test('bad input is one line with the cause and the fix, and nothing is claimed', async () => {
  const world = await createProject();
  async function refusal(args, options = {}) {
    const { stdout, stderr, exitCode } = await world.cli(args, options);
    expect([stdout, exitCode, stderr.trim().split('\n').length], stderr).toEqual(['', 1, 1]);
    return stderr;
  }

  expect(await refusal(runArgs(world), { env: { GH_TOKEN: undefined } })).toMatch(
    /no GitHub token.*GH_TOKEN/,
  );
  expect(await refusal(runArgs(world), { cwd: world.root })).toMatch(/no repository.*--repo/);
  expect(await refusal(['run', '--agent', 'claude-code'])).toMatch(/claude.*install/i);
  expect(await refusal(runArgs(world, {}, '99'))).toContain('no issue or pull request #99');
  expect(await refusal(runArgs(world, {}, '--until', 'dawn'))).toContain('07:00');
  for (const [config, wanted] of [
    [{ 'max-round': 3 }, 'max-rounds'],
    [{ 'qa-gate': 'maybe' }, 'qa-gate'],
  ]) {
    world.repo.push('main', { 'AGENTS.md': agentsFile(config) });
    expect(await refusal(runArgs(world))).toContain(wanted);
  }
  world.repo.push('main', { 'AGENTS.md': null });
  expect(await refusal(runArgs(world))).toContain('not pushed yet');
  expect(writesOf(world)).toEqual([]);
});

test('a public repository gets a warning at each start', async () => {
  const world = await createWorld({ isPrivate: false });
  for (const _ of [1, 2]) expect(await run(world)).toContain('operator/widgets is public');
});
