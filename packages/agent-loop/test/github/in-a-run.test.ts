import { expect, test } from 'vitest';
import { createProject, run, said, tasks } from '../run/project.ts';

test('the brief for red CI has the failing step, its annotations and the error, and none of the clean-up', async () => {
  const world = await createProject();
  await run(world);
  world.repo.setCheck(2, {
    conclusion: 'failure',
    step: 'Run the tests',
    annotations: [{ path: 'sum.js', line: 3, message: 'off by one' }],
    log: `expected 2\n##[error]Exit code 1\n${'Cleaning up\n'.repeat(200)}`,
  });
  await run(world);
  const brief = JSON.stringify(world.turns[2].brief);
  expect(brief).toMatch(/Failing step: Run the tests.*sum.js:3: off by one.*expected 2.*Exit code 1/);
  expect(brief).not.toContain('Cleaning up');
});

test('an unsent review costs no answer and no further turn', async () => {
  const world = await createProject();
  await run(world);
  world.repo.inlineComment(2, { path: 'issue-1.txt', line: 1, body: 'Rename this.' });
  world.repo.review(2, { state: 'PENDING' });
  const output = await run(world);
  expect(output).toContain('your review is unsent');
  expect(output).toContain('MERGE_READY');
  expect(said(world, 2).filter((text) => text.includes('Done in'))).toHaveLength(1);
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
});
