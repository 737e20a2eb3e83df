import { expect } from 'vitest';
import { tasks, WILLING } from '../../test/run/project.ts';
import { run } from './support/story.ts';
import { test } from './support/world.ts';

const PARTS = [
  { title: 'Add the words', body: '- It has words' },
  { title: 'Add the colours', body: '- It has colours' },
];

test("an outsider's large issue goes through approval, a plan and a split to two ready pull requests", async ({
  createWorld,
}) => {
  const world = await createWorld({ config: { plan: 'on' }, readsAs: 'operator' });
  const { repo } = world;
  const machine = await world.machine();
  await repo.createIssue({ title: 'Greet in colour', body: 'Words, and colours too.', as: 'outsider' });
  const script = {
    plan: () => ({ outcome: 'planned', plan: 'Words first.', criteria: [{ criterion: 'It greets' }] }),
    implement: (turn) =>
      turn.brief.issue === 1
        ? { outcome: 'split', summary: 'Two things.', issues: PARTS }
        : WILLING.implement(turn),
  };
  await run(world, machine, script);
  expect(tasks(world)).toEqual([]);

  let output = '';
  for (const shown of ['Words, and colours too.', 'Words first.', 'Add the colours']) {
    expect((await machine.cli(['approve', '1'])).stdout).toContain(shown);
    output = await run(world, machine, script);
  }
  expect(output.match(/MERGE_READY #\d+/g), output).toHaveLength(2);
  expect(tasks(world).sort()).toEqual(['implement', 'implement', 'implement', 'plan', 'review', 'review']);
  const issues = await repo.api('GET', 'issues?type=issues&state=all');
  expect(issues.filter(({ body }) => body.includes('Part of #1'))).toHaveLength(2);
});
