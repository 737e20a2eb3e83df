import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { processIdentity } from '@agent-loop/runtime';
import { expect, test } from 'vitest';
import { createProject, IMPLEMENTED, said } from '../run/project.ts';
import { createWorld, until } from '../support/world.ts';
import { handIn, inClaudeCode, look, nextBrief } from './steps.ts';

const SUPERSEDED = { exitCode: 3, stdout: expect.stringMatching(/^SUPERSEDED /m) };

test('a newer session gets the unfinished brief with its edits, and the older is told to stop', async () => {
  const world = await createProject();
  await inClaudeCode(world, 'executor');
  const first = await nextBrief(world, '--start');
  world.write({ [join(first.workdir, 'half.txt')]: 'half\n' });

  const older = { env: { CLAUDE_CODE_SESSION_ID: 'first' } };
  world.env.CLAUDE_CODE_SESSION_ID = 'second';
  const again = await nextBrief(world, '--start');
  expect([again.id, world.read(join(again.workdir, 'half.txt'))]).toEqual([first.id, 'half\n']);

  world.write({ [first.result]: JSON.stringify(IMPLEMENTED) });
  for (const args of [['next'], first.done, ['stop']])
    expect(await world.cli(args, older)).toMatchObject(SUPERSEDED);
  const call = { cwd: world.dir, session_id: 'first', tool_input: { command: 'ls' } };
  expect((await world.cli(['guard'], { input: JSON.stringify(call) })).stderr).toContain('superseded');
  expect([world.repo.pulls(), world.repo.labels(1)]).toEqual([[], ['in-progress']]);

  // After a cleared context, the tool has a new session that never ran the skill.
  world.env.CLAUDE_CODE_SESSION_ID = 'third';
  expect((await nextBrief(world)).id).toBe(first.id);
  expect(said(world, 1)).toHaveLength(1);
});

test('a wait gives way to a newer one, ends at --max, and ends with the issue that it was for', async () => {
  const world = await createProject();
  const older = world.spawnCli(['next', '--role', 'reviewer', '--wait']);
  await older.waitFor('Reviewer ·');
  const newer = await world.cli(['next', '1', '--start', '--role', 'reviewer', '--wait', '--max', '2']);
  expect(newer).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^WAIT .*\nNext: .* --session \w+\n$/m),
  });
  expect(await older.done).toMatchObject(SUPERSEDED);

  world.repo.close(1);
  const { stdout } = await look(world);
  expect(stdout).toContain('#1 is closed, so this loop is over.');
  expect(stdout).not.toContain('Next:');
});

test('stop ends a running gate, gives the claim back, and the stopped session cannot drift on', async () => {
  const world = await createProject({ config: { 'quality-gates': 'sh gate.sh' } });
  const brief = await nextBrief(world, '1', '--role', 'executor');
  const started = join(world.root, 'gate-pid');
  const done = handIn(world, brief, IMPLEMENTED, {
    'gate.sh': `echo $$ > '${started}.new'; mv '${started}.new' '${started}'; exec sleep 600`,
  });
  await until(() => existsSync(started));

  expect(await world.cli(['stop'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('released'),
  });
  await done;
  await until(() => processIdentity(Number(world.read(started))) === null);
  expect([world.repo.labels(1), said(world, 1), world.repo.pulls()]).toEqual([[], [], []]);
  expect((await world.cli(['next', ...brief.done.slice(-2)])).stdout).toMatch(/^STOPPED /);
  expect((await world.cli(brief.done)).stderr).toContain('stopped');

  const resumed = await nextBrief(world, '1', '--start', '--role', 'executor');
  expect(existsSync(join(resumed.workdir, 'gate.sh'))).toBe(true);
});

test('stop keeps a claim that has a pull request, and a closed day hands out no brief', async () => {
  const world = await createProject({ config: { 'daily-budget': '1 turn' } });
  world.repo.createIssue({ title: 'Wave too' });
  const brief = await nextBrief(world, '--role', 'executor');
  expect((await look(world)).stdout).toContain(`id: ${brief.id}\n`);
  await handIn(world, brief, IMPLEMENTED, { 'greet.txt': 'Hello\n' });
  expect((await look(world)).stdout).toMatch(/^WAIT daily-budget is used up/m);

  expect((await world.cli(['stop'])).exitCode).toBe(0);
  expect([world.repo.labels(1), world.repo.labels(2), world.repo.pulls().length]).toEqual([
    ['in-progress'],
    [],
    1,
  ]);
});

test('a failed gate comes back as a brief, until issue-budget parks the issue', async () => {
  const world = await createProject({
    config: { 'issue-budget': '2 turns', 'quality-gates': 'test -f never' },
  });
  await handIn(world, await nextBrief(world, '1', '--role', 'executor'), IMPLEMENTED, { 'a.txt': 'a\n' });
  const second = await nextBrief(world);
  const { stdout } = await handIn(world, second, IMPLEMENTED, { 'a.txt': 'b\n' });
  expect(stdout + (await look(world)).stdout).toMatch(/parked: the issue-budget[\s\S]*^WAIT /m);
  expect(world.repo.pulls()).toEqual([]);
});

test('a start that cannot work says why, and claims nothing', async () => {
  const world = await createWorld();
  world.repo.createIssue({ title: 'Greet people' });
  const refusal = async (...args: string[]) => {
    const { exitCode, stderr } = await world.cli(['next', ...args]);
    return `${exitCode} ${stderr}`;
  };
  expect(await refusal()).toMatch(/^1 .*no role.*agent-loop setup ROLE/);
  expect(await refusal('--role', 'qa')).toMatch(/^1 .*qa-gate is off/);
  expect(await refusal('99', '--role', 'executor')).toMatch(/^1 .*no issue or pull request #99/);
  await inClaudeCode(world, 'executor');
  world.write({ '.claude/settings.local.json': '{"disableAllHooks":true}' });
  expect(await refusal()).toMatch(/^1 .*the guard is not working in claude-code/);
  expect(said(world, 1)).toEqual([]);
});

test('one look finds the last of many pull requests, and says little of the others', async () => {
  const world = await createWorld();
  const pulls = Array.from({ length: 13 }, (_, index) => {
    const head = world.repo.push(`change-${index}`, { 'a.txt': `${index}\n` });
    return { head, number: world.repo.openPull({ branch: `change-${index}`, title: 'A change' }) };
  });
  for (const { number, head } of pulls.slice(0, -1)) world.repo.comment(number, `[reviewer] LGTM ${head}`);
  const { stdout } = await look(world, '--role', 'reviewer');
  expect(stdout).toMatch(/^BRIEF review .*#13/m);
  expect(stdout.match(/^#\d+ waiting:/gm)).toHaveLength(10);
});
