import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { handIn, look, nextBrief } from '../open-agent/steps.ts';
import { APPROVED, createProject, run, said } from '../run/project.ts';
import { GATED, RENAME, USES_OLD } from './project.ts';

test('open agents try the merge, mend one that fails, and bring the branch up to date', async () => {
  const world = await createProject(GATED);
  const { repo } = world;
  const reviewer = world.machine({ clone: 'review' });
  await run(world, USES_OLD);
  repo.push('main', RENAME);

  expect((await look(world, '--role', 'executor')).stdout).not.toMatch(/MERGE_READY|BRIEF/);
  await look(reviewer, '--role', 'reviewer');
  expect([said(world, 2).join(), repo.labels(2)]).toEqual([expect.stringContaining('does not work'), []]);

  const address = await nextBrief(world);
  expect([address.output, world.read(`${address.workdir}/new.txt`)]).toEqual([
    expect.stringContaining('missing: old.txt'),
    'old\n',
  ]);
  await handIn(world, address, { outcome: 'done', summary: 'Renamed.' }, { 'uses/issue-1': 'new.txt\n' });
  await handIn(reviewer, await nextBrief(reviewer), APPROVED);

  repo.protect('main', { mustBeUpToDate: true });
  repo.push('main', { other: 'x\n' });
  await look(reviewer);
  expect((await look(world)).stdout).toMatch(/^MERGE_READY #2 /m);
  expect([said(world, 2).at(-1), repo.file('other', 2)]).toEqual([
    expect.stringContaining('Carried over by code'),
    'x\n',
  ]);
});

test('a trial that dies and loses its worktree is not finished on the head alone', async () => {
  const world = await createProject({ ...GATED, config: { 'quality-gates': '. ./gate.sh' } });
  const { repo } = world;
  const doomed = `${world.root}/doomed`;
  const dying = `if rm '${doomed}' 2>/dev/null; then rm -rf "$PWD"; kill -9 $PPID; fi`;
  repo.push('main', { 'gate.sh': `${dying}\n${GATED.files['gate.sh']}` });
  await run(world, USES_OLD);
  repo.push('main', RENAME);

  world.write({ [doomed]: '' });
  expect((await look(world, '--role', 'reviewer')).exitCode).not.toBe(0);
  expect(existsSync(doomed)).toBe(false);
  await look(world);
  expect(said(world, 2).join()).toMatch(/does not work.*missing: old.txt/s);
});
