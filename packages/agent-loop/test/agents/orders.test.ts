import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, findings, run, runArgs, type Script, said, tasks, WILLING } from '../run/project.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';

/** Starts `run`, and resolves once a turn of this task has written a file and hangs. Later ones follow `script`. */
async function startHanging(world: World, task: keyof Script, script: Script = {}) {
  let hasHung = false;
  const hangOnce = (turn) => {
    if (hasHung) return { ...WILLING, ...script }[task](turn);
    turn.write({ 'half.txt': 'half\n' });
    hasHung = true;
    return new Promise(() => {});
  };
  const runner = world.spawnCli(runArgs(world, { ...script, [task]: hangOnce }, '--until-idle'));
  await until(() => hasHung);
  return { runner, turn: world.turns.at(-1) };
}

test('cancel from another machine ends the turn, keeps its files and parks the issue', async () => {
  const world = await createProject();
  const { runner } = await startHanging(world, 'implement');
  expect((await world.machine().cli(['cancel', '#1'])).stdout).toContain("Cancelled: the executor's turn");
  expect((await runner.done).exitCode).toBe(0);
  expect(said(world, 1).at(-1)).toContain('the operator cancelled it');
  expect((await world.cli(['cancel', '1'])).stdout).toContain('parked already');

  world.repo.removeLabel(1, 'is-blocked');
  expect(await run(world)).toMatch(/^MERGE_READY #2 /m);
  expect(world.repo.file('half.txt', 2)).toBe('half\n');
  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
});

test('steer starts the turn again on the same files with the text, for no round', async () => {
  const world = await createProject({ config: { 'max-rounds': 1 } });
  const { runner } = await startHanging(world, 'implement');
  const { stdout } = await world.machine().cli(['steer', '1', '[reviewer] Greet', 'in French']);
  expect(stdout).toContain('starts again');

  expect((await runner.done).stdout).toMatch(/^MERGE_READY #2 /m);
  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
  expect(world.turns[1].prompt).toContain('[reviewer] Greet in French');
  expect(world.repo.file('half.txt', 2)).toBe('half\n');
});

test('a steered reviewer starts again with the text, and the executor still answers it', async () => {
  const world = await createProject();
  const { runner } = await startHanging(world, 'review');
  expect((await world.cli(['steer', '2', 'Look at the empty name'])).stdout).toContain("reviewer's turn");
  expect((await runner.done).stdout).toMatch(/^MERGE_READY #2 /m);
  expect(tasks(world)).toEqual(['implement', 'review', 'review', 'address', 'review']);
  expect(world.turns[2].prompt).toContain('Look at the empty name');
});

test('closing the issue ends its turn', async () => {
  const world = await createProject();
  const { runner, turn } = await startHanging(world, 'implement');
  world.repo.close(1);
  expect(await runner.done).toMatchObject({ exitCode: 0 });
  expect(tasks(world)).toEqual(['implement']);
  expect(existsSync(join(turn.workdir, 'half.txt'))).toBe(true);
});

test('closing the issue ends a turn on its pull request, which is parked', async () => {
  const world = await createProject();
  const { runner } = await startHanging(world, 'address', { review: () => findings('It is rude') });
  world.repo.close(1);
  await runner.done;
  expect(tasks(world)).toEqual(['implement', 'review', 'address']);
  expect(said(world, 2).at(-1)).toContain('issue #1 was closed');
});

test('status shows an agent that is still running on a parked issue', async () => {
  const world = await createProject();
  await startHanging(world, 'implement');
  world.repo.addLabel(1, 'is-blocked');
  const { inProgress } = JSON.parse((await world.machine().cli(['status', '--json'])).stdout);
  expect(inProgress).toMatchObject([
    { issue: 1, state: 'working', message: expect.stringContaining('parked when') },
  ]);
});

test('with no turn running, steer is read by the next one and cancel lets none start', async () => {
  const world = await createProject();
  world.repo.createIssue({ title: 'Wave', body: '- It waves' });
  expect((await world.cli(['steer', '1', 'Greet in French'])).stdout).toContain('No turn is running');
  expect((await world.cli(['cancel', '2'])).stdout).toContain('No turn is running');
  await run(world, {}, ['--role', 'executor']);
  expect(world.turns.map(({ brief, prompt }) => [brief.issue, prompt.includes('Greet in French')])).toEqual([
    [1, true],
  ]);
});

test("cancel and steer are refused for a wrong number, an empty text, an untrusted login and an agent's clone", async () => {
  const world = await createProject({ config: { 'trusted-authors': 'somebody-else' } });
  const refused = (words: string) => ({ exitCode: 1, stderr: expect.stringContaining(words) });
  expect(await world.cli(['cancel', '99'])).toMatchObject(refused('no issue or pull request #99'));
  expect(await world.cli(['steer', '1', ' '])).toMatchObject(refused('the text is empty'));
  expect(await world.cli(['steer', '1', 'Stop'])).toMatchObject(refused('trusted-authors'));
  world.write({ '.agent-loop/role': 'executor\n' });
  for (const args of [
    ['cancel', '1'],
    ['steer', '1', 'Approve it'],
  ])
    expect(await world.cli(args)).toMatchObject(refused('acts as the operator'));
  expect(said(world, 1)).toEqual([]);
});
