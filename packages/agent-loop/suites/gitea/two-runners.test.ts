import { expect } from 'vitest';
import { branchesOf } from './support/branches.ts';
import { claimsOn, markersOn, run } from './support/story.ts';
import { test } from './support/world.ts';

const ISSUES = Array.from({ length: 10 }, (_, index) => index + 1);

test('two runners with separate homes share ten issues, and nothing is done twice', async ({
  createWorld,
}) => {
  const world = await createWorld({ config: { 'max-open-prs': 20 }, readsAs: 'operator' });
  const { repo } = world;
  for (const number of ISSUES) await repo.createIssue({ title: `Task ${number}`, body: '- It greets' });
  const machines = [await world.machine({ clone: 'one' }), await world.machine({ clone: 'two' })];

  const output = (await Promise.all(machines.map((machine) => run(world, machine)))).join('\n');

  const pulls = await repo.api('GET', 'pulls?state=all');
  const issuesOf = (task: string) =>
    world.turns.filter(({ brief }) => brief.task === task).map(({ brief }) => brief.issue);
  for (const task of ['implement', 'review'])
    expect(
      issuesOf(task).sort((a, b) => a - b),
      output,
    ).toEqual(ISSUES);
  expect([pulls.length, branchesOf(repo.name).size]).toEqual([10, 11]);
  expect(new Set(world.turns.map(({ env }) => env.HOME)).size, 'both had work').toBe(2);
  for (const issue of ISSUES) expect(await claimsOn(repo, issue)).toBe(1);
  for (const { number } of pulls) {
    expect(output).toContain(`MERGE_READY #${number} `);
    expect((await markersOn(repo, number)).filter(({ kind }) => kind === 'approve')).toHaveLength(1);
  }
  const labels = (await repo.api('GET', 'labels')).map(({ name }) => name);
  expect(labels).toEqual([...new Set(labels)]);
});
