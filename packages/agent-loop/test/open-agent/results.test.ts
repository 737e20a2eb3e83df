import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { APPROVED, createProject, IMPLEMENTED, said } from '../run/project.ts';
import { handIn, look, nextBrief } from './steps.ts';

test('a bad result names its fault and leaves the brief open; one saved on Windows is taken, once', async () => {
  const world = await createProject();
  const brief = await nextBrief(world, '--role', 'executor');
  world.write({ [join(brief.workdir, 'greet.txt')]: 'Hello\n' });
  const file = join(world.root, 'my result.json');
  async function refusal(text: string | null) {
    world.write({ [file]: text });
    const { exitCode, stderr } = await world.cli(['done', file]);
    expect([exitCode, stderr.trimEnd().split('\n').length]).toEqual([1, 1]);
    return stderr;
  }
  expect(await refusal(null)).toContain('there is no file');
  expect(await refusal('')).toContain('must hold one JSON object');
  expect(await refusal(' '.repeat(1_000_001))).toContain('the limit is 1000000');
  expect(await refusal(JSON.stringify(APPROVED))).toContain('not a valid implement result');

  const fenced = ['```json', JSON.stringify({ ...IMPLEMENTED, outcome: 'Done ' }, null, '\t'), '```\n'].join(
    '\n',
  );
  world.write({ [file]: `\uFEFF${fenced.replaceAll('\n', '\r\n')}` });
  utimesSync(file, 0, 0);
  expect((await world.cli(['done', file])).stderr).toContain('stale');
  world.write({ [file]: world.read(file) });
  expect((await world.cli(['done', file], { cwd: brief.workdir })).stdout).toMatch(/^Accepted/);
  expect(await world.cli(['done', file])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('already'),
  });
  await look(world);
  expect(world.repo.pulls()).toHaveLength(1);
});

test('a verdict on a head that has moved is never posted, and a refusal loses no result', async () => {
  const world = await createProject();
  await handIn(world, await nextBrief(world, '--role', 'executor'), IMPLEMENTED, { 'greet.txt': 'Hello\n' });
  await look(world);
  const reviewer = world.machine({ clone: 'review' });
  const outdated = await nextBrief(reviewer, '--role', 'reviewer');
  world.repo.pushToPull(2, { 'greet.txt': 'Goodbye\n' });
  const current = await nextBrief(reviewer, '--start');
  expect(current.id).not.toBe(outdated.id);
  expect(await handIn(reviewer, { ...outdated, done: ['done', outdated.result] }, APPROVED)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('stale'),
  });
  expect(said(world, 2)).toEqual([]);

  world.standIn.fault({ method: 'POST', path: /\/issues\/2\/comments/, status: 403, times: 1 });
  expect((await handIn(reviewer, current, APPROVED)).stdout).toMatch(/^Accepted/);
  await look(reviewer);
  expect(said(world, 2)).toEqual([expect.stringContaining('BLOCKED')]);
  world.repo.removeLabel(1, 'is-blocked');
  expect((await look(reviewer)).stdout).not.toContain('BRIEF');
  expect(said(world, 2)).toEqual([expect.stringContaining('BLOCKED'), expect.stringContaining('LGTM')]);
});
