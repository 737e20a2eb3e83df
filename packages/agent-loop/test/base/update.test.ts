import { expect, test } from 'vitest';
import { APPROVED, createProject, IMPLEMENTED, run, said, tasks } from '../run/project.ts';
import { GATED } from './project.ts';

test('code merges the base into the next in line only, proves it again, carries the approval over and spends no round', async () => {
  const world = await createProject({
    files: { ...GATED.files, 'say-1.sh': 'echo todo\n', 'say-2.sh': 'echo todo\n' },
    config: { ...GATED.config, 'max-rounds': 1 },
  });
  const { repo } = world;
  repo.createIssue({ title: 'Wave' });
  repo.protect('main', { mustBeUpToDate: true });
  await run(world, {
    implement({ brief: { issue }, write }) {
      write({
        [`say-${issue}.sh`]: 'echo done\n',
        [`test/${issue}.test.sh`]: `[ "$(sh say-${issue}.sh)" = done ]\n`,
      });
      const criteria = [{ criterion: 'It is done', evidence: 'a test', check: `sh test/${issue}.test.sh` }];
      return { ...IMPLEMENTED, criteria };
    },
    review: () => ({ ...APPROVED, beforeMerge: ['Open the page'] }),
  });
  const persons = repo.openPull();
  await run(world);
  const paid = tasks(world);
  const heads = () => [3, 4, persons].map((number) => repo.pull(number).head);
  const before = heads();
  repo.push('main', { other: 'x\n' });

  const output = await run(world);
  expect(heads().map((head, index) => head !== before[index])).toEqual([true, false, false]);
  expect(output.match(/MERGE_READY #\d+/g)).toEqual(['MERGE_READY #3']);
  expect(output).toContain('#3 is ahead of it in line');
  const head = repo.pull(3).head.slice(0, 7);
  expect(said(world, 3).slice(-2)).toEqual([
    expect.stringMatching(
      `^\\[reviewer\\] LGTM — ${head}. Carried over by code[^]*Before you merge: Open the page`,
    ),
    `[executor] Code ran the checks on ${head}: 1 shown.`,
  ]);

  repo.merge(3);
  expect(await run(world)).toContain('MERGE_READY #4');
  expect([repo.file('say-1.sh', 4), repo.pull(persons).head, tasks(world)]).toEqual([
    'echo done\n',
    before[2],
    paid,
  ]);
});

test('a merge that a hook has rewritten gets a review, and one that a hook refuses goes to the executor', async () => {
  const world = await createProject();
  const { repo } = world;
  repo.protect('main', { mustBeUpToDate: true });
  await run(world);
  const hook = (script) => world.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });

  hook('echo unseen > extra.txt; git add extra.txt');
  repo.push('main', { a: 'x\n' });
  expect(await run(world)).toContain('it needs a review, as its change differs');
  expect(tasks(world)).toEqual(['implement', 'review', 'review']);

  hook('test -f fix.txt || { echo lint says no; exit 1; }');
  repo.push('main', { b: 'x\n' });
  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world).slice(3)).toEqual(['address', 'review']);
  expect(JSON.stringify(world.turns[3].brief.sections)).toContain('lint says no');
});
