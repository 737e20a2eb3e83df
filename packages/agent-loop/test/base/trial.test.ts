import { expect, test } from 'vitest';
import { createProject, run, said, tasks } from '../run/project.ts';
import { count, explained, GATED, RENAME, USES_OLD } from './project.ts';

test('a burst of merges costs one run of the gates, with no push and no model, and the notice names the base', async () => {
  const world = await createProject(GATED);
  const { repo } = world;
  expect(await run(world, USES_OLD)).not.toContain('merge with main');
  const { head } = repo.pull(2);
  const tip = ['a', 'b', 'c'].map((name) => repo.push('main', { [name]: 'x\n' })).at(-1);
  expect(await explained(world, 2)).toMatchObject({
    ready: true,
    notes: [expect.stringContaining('have not run on the merge')],
  });

  const output = await run(world);
  expect(count(output, 'running quality-gates')).toBe(1);
  expect(output).toMatch(
    new RegExp(`the gates pass on the merge with main at ${tip.slice(0, 7)}.*MERGE_READY`, 's'),
  );
  expect(await explained(world.machine(), 2)).toMatchObject({
    ready: true,
    notes: [`the gates pass on the merge with main at ${tip.slice(0, 7)}`],
  });

  const next = repo.push('main', { d: 'x\n' });
  await run(world);
  expect(said(world, 2).slice(1)).toEqual([expect.stringContaining(`with main at ${next.slice(0, 7)}`)]);
  const before = world.standIn.requests.length;
  expect(await run(world)).not.toContain('running');
  expect(world.standIn.requests.slice(before).filter(({ method }) => method !== 'GET')).toEqual([]);
  expect([repo.pull(2).head, repo.labels(2), tasks(world)]).toEqual([
    head,
    ['needs-operator'],
    ['implement', 'review'],
  ]);
});

test("a merge that fails the gates takes the label off and is the executor's, with the output", async () => {
  const world = await createProject(GATED);
  const { repo } = world;
  await run(world, USES_OLD);
  repo.push('main', RENAME);

  expect(await run(world, {}, ['--role', 'reviewer'])).not.toContain('MERGE_READY');
  expect(repo.labels(2)).toEqual([]);
  expect(await explained(world, 2)).toMatchObject({ ready: false, turn: 'executor', codes: ['base-breaks'] });

  expect(await run(world, USES_OLD, ['2'])).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  expect(JSON.stringify(world.turns[2].brief.sections)).toContain('missing: old.txt');
  expect([repo.file('new.txt', 2), repo.file('uses/issue-1', 2)]).toEqual(['old\n', 'new.txt\n']);
});

test('a red base is reported once and starts no turn, and its mending makes the pull request ready again', async () => {
  const world = await createProject(GATED);
  const { repo } = world;
  await run(world, USES_OLD);
  repo.push('main', { 'uses/broken': 'nowhere.txt\n' });
  const first = await run(world);
  repo.push('main', { a: 'x\n' });
  expect(first + (await run(world))).not.toContain('MERGE_READY');
  expect(said(world, 2).slice(1)).toEqual([expect.stringMatching(/fails by itself.*missing: nowhere.txt/s)]);
  expect(await explained(world, 2)).toMatchObject({ ready: false, turn: 'operator', codes: ['base-red'] });

  repo.push('main', { 'uses/broken': null });
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review']);
});
