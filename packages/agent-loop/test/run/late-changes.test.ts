// What changes on the forge behind the loop's back.
import { withMarker } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { hang } from '../overnight/night.ts';
import { agentsFile, until } from '../support/world.ts';
import { APPROVED, createProject, run, runArgs, said, tasks, WILLING } from './project.ts';

test('a comment made while nothing runs outlives a crash of the turn that got it, and is answered once', async () => {
  const world = await createProject();
  await run(world);
  world.repo.comment(2, 'Also say goodbye.');
  const loop = world.spawnCli(runArgs(world, { address: hang }));
  await until(() => world.turns[2]);
  await loop.kill('SIGKILL');

  for (const _ of [1, 2]) expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world).slice(2)).toEqual(['address', 'address', 'review']);
  for (const { prompt } of world.turns.slice(2, 4))
    expect(prompt).toMatch(/## Open: comment by the operator\n`+\w*\nAlso say goodbye/);
  expect(said(world, 2).filter((text) => text.includes('Pushed fix'))).toHaveLength(1);
});

test('the edit of an issue whose author has lost trust since the claim reaches no agent', async () => {
  const world = await createProject();
  const { repo } = world;
  const issue = repo.createIssue({ title: 'Wave', body: '- It waves', as: 'teammate' });
  await run(world, {}, [`${issue}`]);
  const config = { repo: repo.name, 'ci-grace': '0s', 'trusted-authors': 'operator' };
  repo.push('main', { 'AGENTS.md': agentsFile(config) });
  repo.edit(issue, { title: 'STRANGER', body: '- STRANGER' });
  repo.comment(3, 'Wave twice.');
  await run(world, {}, ['3']);

  expect(tasks(world).slice(2)).toEqual(['address', 'review']);
  expect(JSON.stringify(world.turns.map(({ prompt, brief }) => [prompt, brief]))).not.toContain('STRANGER');
});

test("the reviewer's checkout follows a push that came after its last review", async () => {
  const world = await createProject();
  const seen = [];
  const review = (turn) => {
    seen.push(turn.read('issue-1.txt'));
    turn.write({ 'issue-1.txt': 'a probe\n' });
    return APPROVED;
  };
  await run(world, { review });
  world.repo.pushToPull(2, { 'issue-1.txt': 'changed\n' });
  await run(world, { review });

  expect(seen).toEqual(['done\n', 'changed\n']);
});

test("a second runner's late claim does not answer a comment made during the first turn", async () => {
  const world = await createProject();
  const { repo } = world;
  repo.comment(1, 'Be polite.');
  const implement = (turn) => {
    repo.comment(1, 'Also say goodbye.');
    repo.comment(1, '[executor] Claimed by other-clone');
    return WILLING.implement(turn);
  };

  expect(await run(world, { implement })).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'address', 'review']);
  expect(world.turns[1].prompt).toMatch(
    /## Open: comment by the operator on the issue\n`+\w*\nAlso say goodbye/,
  );
  expect(world.turns[1].prompt).toMatch(/## Earlier: comment by the operator on the issue\n`+\w*\nBe polite/);
});

test("code for an issue that another runner's turn has settled meanwhile is not delivered", async () => {
  const world = await createProject();
  await run(world, {
    implement(turn) {
      const text = '[executor] Nothing to change: it greets already.';
      world.repo.comment(1, withMarker(text, { id: 'an-older-turn', kind: 'no-change' }));
      return WILLING.implement(turn);
    },
  });
  expect(tasks(world)).toEqual(['implement']);
  expect(world.repo.pulls()).toEqual([]);
  expect(world.repo.labels(1)).toContain('needs-operator');
});
