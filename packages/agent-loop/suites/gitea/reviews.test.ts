import { expect } from 'vitest';
import { APPROVED, run, tasks } from '../../test/run/project.ts';
import { agentsFile } from '../../test/support/world.ts';
import { addBubblewrap, hostOf } from '../contain/bubblewrap.ts';
import { test } from './support/world.ts';

function foundAt(path: string) {
  return { outcome: 'findings', findings: [{ title: 'It is wrong', evidence: 'I read it.', path, line: 1 }] };
}

test('a finding is posted on its line, and answered in its thread', async ({ createWorld }) => {
  const world = await createWorld();
  await world.repo.createIssue({ title: 'Greet people', body: '- It greets' });
  const review = () => (world.turns.length === 2 ? foundAt('issue-1.txt') : APPROVED);
  expect(await run(world, { review }, [], await world.machine())).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  const { inlineComments } = await world.forge.snapshot(2);
  expect(inlineComments).toMatchObject([
    { path: 'issue-1.txt', line: 1, body: expect.stringContaining('I read it.') },
    { inReplyTo: inlineComments[0].id, body: expect.stringContaining('[executor] Done in') },
  ]);
}, 600_000);

test("a fork's pull request is reviewed one approved head at a time", async ({ createWorld }) => {
  const world = await createWorld();
  const { repo } = world;
  const agent = world.agent(() => (world.turns.length === 1 ? foundAt('greet.sh') : APPROVED));
  const block = { repo: repo.name, forge: 'gitea', 'ci-grace': '0s', 'quality-gates': 'sh greet.sh' };
  await repo.push('main', {
    'AGENTS.md': agentsFile({ ...block, contain: 'on', 'contain-hosts': hostOf(agent) }),
  });
  const pull = await repo.openPull({ fork: true, files: { 'greet.sh': 'echo hullo\n' } });
  const machine = await world.machine();
  addBubblewrap(machine);
  const runOnce = () => machine.cli(['run', '--until-idle', '--interval', '0.1', '--agent-command', agent]);

  await machine.cli(['approve', `${pull}`]);
  expect((await runOnce()).stdout).toContain('the reviewer has findings');
  const head = await repo.pushToPull(pull, { 'greet.sh': 'echo hello\n' });
  await runOnce();
  expect(tasks(world)).toEqual(['review']);
  await repo.comment(pull, `agent-loop approve ${head.slice(0, 7)}`);
  expect((await runOnce()).stdout).toContain(`MERGE_READY #${pull}`);
  expect(world.turns[1].prompt).toMatch(/\+echo hello.*The gates pass.*hello/s);
}, 600_000);
