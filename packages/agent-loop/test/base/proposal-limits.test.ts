import { expect, test } from 'vitest';
import { MemoryRun } from './memory-run.ts';

const part = (dependsOn: number[] = []) => ({ title: 'A part', body: '- It works', dependsOn });
const split = (...issues: object[]) => ({ outcome: 'split', summary: 'It is large.', issues });
const PLANNED = { outcome: 'planned', plan: 'In one step.' };

const lastSaid = ({ repo }: MemoryRun) =>
  repo.comments(1).findLast(({ body }) => !body.includes('"kind":"launches"'))?.body;

test.each([
  ['a plan without words', 'plan: on', { ...PLANNED, plan: ' ' }, 'plan'],
  ['a split into eleven', '', split(...Array(11).fill(part())), 'issues'],
  ['a split with a cycle', '', split(part([1]), part([0])), 'cycle'],
  ['a split that depends on a part that it lacks', '', split(part([1])), 'dependsOn names 1'],
])('%s gets one retry that says why, and is then parked', async (_, block, result, flaw) => {
  const retries = [];
  const run = new MemoryRun({
    block,
    answer({ retry }) {
      retries.push(retry);
      return { result };
    },
  });
  run.repo.createIssue({ title: 'Greet' });
  await run.until(() => lastSaid(run)?.includes('no usable result in two tries'));
  expect(retries).toEqual([undefined, expect.stringContaining(flaw)]);
});

test.each([
  ['plans', 'plan: on', PLANNED],
  ['splits', '', split(part())],
  ['findings of nothing to change', '', { outcome: 'no-change', summary: 'It greets.' }],
])('revised %s use up the issue-budget, and no round', async (_, block, result) => {
  const run = new MemoryRun({
    block: `${block}\nissue-budget: 3 turns\nmax-rounds: 1`,
    answer: () => ({ result }),
  });
  run.repo.createIssue({ title: 'Greet' });
  for (const count of [1, 2, 3]) {
    await run.until(() => run.tasks.length === count);
    run.repo.comment(1, 'Try another way.');
  }
  await run.until(() => lastSaid(run).includes('the issue-budget is used up'));
  expect(run.tasks).toHaveLength(3);
});
