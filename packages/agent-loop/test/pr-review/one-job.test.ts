import { expect, test } from 'vitest';
import { run, WILLING } from '../run/project.ts';
import { BUG, CLEAN, createPull, scored, triage } from './pull.ts';

/** Pull request #1 closes issue #2, so `run` books its launches there and `pr review` on the pull request. */
async function createLinkedPull(answers, config = {}) {
  const pull = await createPull(answers, { config, pull: { body: 'Closes #2' } });
  pull.repo.createIssue({ title: 'Count things', body: '- It counts' });
  return pull;
}

test('run waits while pr review is in a turn on the same pull request', async () => {
  const pull = await createLinkedPull([scored(2, BUG), CLEAN]);
  let output = '';
  await pull.review([], {
    async triage(turn) {
      pull.repo.comment(1, 'Please rename two.');
      output = await run(pull, WILLING, ['1'], pull.machine());
      return triage()(turn);
    },
  });
  expect(output).toContain("another runner's executor is at work");
  expect(pull.tasks()).toEqual(['triage', 'fix']);
});

test('run and pr review draw on one issue-budget', async () => {
  const pull = await createLinkedPull([scored(2, BUG), CLEAN], { 'issue-budget': '2 turns' });
  await pull.review();
  expect(await run(pull, WILLING, ['1'])).toContain('the issue-budget is used up');
  expect(pull.tasks()).toEqual(['triage', 'fix']);
});

test.each([
  ['operator', {}],
  ['reviewer', { 'review-bot': 'greptile' }],
])("after the bot's pass, status and explain both name the turn of the %s", async (turn, config) => {
  const pull = await createPull([CLEAN], { config });
  await pull.review();
  const { needsYou, inProgress } = JSON.parse((await pull.cli(['status', '--json'])).stdout);
  const explained = JSON.parse((await pull.cli(['explain', '1', '--json'])).stdout);
  expect([...needsYou, ...inProgress]).toMatchObject([{ pr: 1, turn }]);
  expect(explained).toMatchObject({ turn, ready: turn === 'operator' });
});

test('run leaves what only pr review has worked on, until it is named', async () => {
  const pull = await createPull([CLEAN]);
  await pull.review();
  expect(await run(pull)).toContain('`agent-loop run 1` takes it over');
  expect(pull.tasks()).toEqual([]);
  expect(pull.repo.pull(1).labels).toEqual(['needs-operator']);
  expect(await run(pull, WILLING, ['1'])).toContain('MERGE_READY #1');
  expect(pull.tasks()).toEqual(['review']);
});

test('a missing required review is a note on a pass, and stops --merge', async () => {
  const pull = await createPull([CLEAN]);
  pull.repo.protect('main', { kind: 'ruleset', requiredApprovals: 1 });
  expect(await pull.review()).toMatchObject({
    outcome: 'passed',
    reason: expect.stringMatching(/ready to merge; .*review/),
  });
  expect(await pull.review(['--merge'])).toMatchObject({
    outcome: 'not-merged',
    reason: expect.not.stringContaining('declined'),
  });
  expect(pull.state()).toBe('open');
});

test.each([
  [
    "is another pull request's base",
    (repo) => repo.openPull({ branch: 'more', base: 'feature', files: { 'c.js': '1' } }),
  ],
  ['is protected', (repo) => repo.protect('feature', { kind: 'classic' })],
])('a merged branch stays when it %s', async (_, arrange) => {
  const pull = await createPull([CLEAN]);
  arrange(pull.repo);
  expect(await pull.review(['--merge'])).toMatchObject({ outcome: 'merged', exitCode: 0 });
  expect(pull.repo.head('feature')).not.toBeNull();
});

test('where conversations must be resolved, code resolves those that it has answered', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  pull.repo.protect('main', { kind: 'ruleset', mustResolveThreads: true });
  expect(await pull.review(['--merge'])).toMatchObject({ outcome: 'merged' });
  expect(pull.repo.pull(1).inlineComments[0].isResolved).toBe(true);
});
