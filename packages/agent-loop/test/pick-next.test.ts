import { expect, test } from 'vitest';
import { createWorld } from './support/world.ts';

test('picks the lowest issue that nothing holds back', async () => {
  const { repo, cli } = await createWorld();
  const done = repo.createIssue({ title: 'Done' });
  repo.close(done);
  const claimed = repo.createIssue({ title: 'Claimed', labels: ['in-progress'] });
  repo.createIssue({ title: "An outsider's", as: 'outsider' });
  repo.createIssue({ title: 'Linked', blockedBy: [claimed] });
  repo.createIssue({ title: 'Listed', body: `Depends on:\r\n- #${done}\r\n- #${claimed}` });
  const broken = repo.createIssue({ title: 'Broken', body: 'Depends on #999' });
  const free = repo.createIssue({ title: 'Free', body: `Depends on #${done}` });

  expect(await cli(['pick-next', '--repo', repo.name, '--skip', 'none'])).toEqual({
    stdout: `ISSUE:${free}\n`,
    stderr: `pick-next: #${broken} depends on #999, which does not exist: correct the issue\n`,
    exitCode: 0,
  });
  expect((await cli(['pick-next', '--skip', `${free}`])).stdout).toBe('NONE\n');
  expect((await cli(['pick-next', '--in-progress-label', 'busy'])).stdout).toBe(`ISSUE:${claimed}\n`);
});

test('resumes its own pull request, waits in a milestone, then moves on', async () => {
  const { repo, cli } = await createWorld();
  const issue = repo.createIssue({ title: 'First', milestone: 'One' });
  repo.createIssue({ title: 'Second', milestone: 'Version two' });
  repo.comment(issue, '[executor] Claimed by left');
  repo.comment(issue, '[executor] Claimed by right', { as: 'outsider' });
  const pr = repo.openPull({ body: `Fixes #${issue}` });
  const pick = async (clone: string) =>
    (await cli(['pick-next', '--milestone', 'One', '--clone', clone])).stdout;

  expect(await pick('left')).toBe(`RESUME:${issue} PR:${pr}\n`);
  expect(await pick('right')).toBe(`WAIT:${issue} PR:${pr}\n`);
  repo.merge(pr);
  expect(await pick('left')).toBe('MOVE_ON Version two\n');
});

test('picks nothing on a wrong flag, a wrong block or a failed read', async () => {
  const { repo, cli, standIn } = await createWorld();
  repo.createIssue({ title: 'Free' });
  for (const flags of [['--skip', '1,x'], ['--milestone'], ['--clone', '.a']]) {
    expect(await cli(['pick-next', ...flags])).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('Usage: '),
      exitCode: 1,
    });
  }
  standIn.fault({ path: /\/pulls\b/, status: 403, times: Number.POSITIVE_INFINITY });
  const failed = await cli(['pick-next']);
  expect(failed).toEqual({ stdout: '', stderr: expect.stringMatching(/^pick-next: .+\n$/), exitCode: 2 });

  repo.push('main', { 'AGENTS.md': '## Agent loop\npick-lable: go\n' });
  const refused = await cli(['pick-next']);
  expect(refused).toEqual({ stdout: '', stderr: expect.stringContaining('"pick-label"'), exitCode: 1 });
});
