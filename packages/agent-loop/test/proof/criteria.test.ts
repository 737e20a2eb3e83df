import { expect, test } from 'vitest';
import { handIn, nextBrief } from '../open-agent/steps.ts';
import { APPROVED, run, said, tasks } from '../run/project.ts';
import { CHECK, createGreeter, criteria, explained, HOLLOW, implementing, REAL, tables } from './greeter.ts';

const STANDS_BY_IT = () => ({ outcome: 'done', summary: 'The check is right.' });

test('a test that asserts nothing goes back before the push, and the one table shows the real one', async () => {
  const world = await createGreeter();
  const output = await run(world, { implement: implementing(HOLLOW, REAL) });

  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
  expect(world.turns[1].prompt).toContain('refuted: it passes without the change');
  expect(world.turns[2].prompt).toContain('shown: it fails without the change');
  expect(tables(world).map(({ body }) => body)).toEqual([
    expect.stringContaining(`| It greets | \`${CHECK}\` | fails | passes | **shown** |`),
  ]);
  expect(output).toMatch(/proof: 1 shown[\s\S]*MERGE_READY #2/);
  expect((await world.cli(['status'])).stdout).toContain('proof: 1 shown');
  expect(await explained(world)).toMatchObject({
    ready: true,
    proof: [{ criterion: 'It greets', command: CHECK, verdict: 'shown', reason: expect.any(String) }],
    unguarded: [],
    changedExpectations: [],
  });
});

test("a person's push is proved on any machine, a refuted head is not approved, and approve waives it", async () => {
  const world = await createGreeter();
  await run(world, { implement: implementing(REAL) });
  const head = world.repo.pushToPull(2, { 'test/greet.sh': HOLLOW });
  expect((await explained(world)).codes).toContain('proof-missing executor');

  const other = world.machine({ clone: 'other' });
  expect(await run(world, { address: STANDS_BY_IT }, ['2'], other)).not.toContain('MERGE_READY');
  expect(tasks(world)).toEqual(['implement', 'review', 'address']);
  expect(world.turns[2].prompt).toContain('Open: code has refuted these checks');
  expect((await explained(world)).codes).toContain('proof-refuted operator');
  expect(tables(world).map(({ body }) => body)).toEqual([
    expect.stringMatching(`${head.slice(0, 7)}[^]*\\*\\*refuted`),
  ]);

  expect((await world.cli(['approve', '1'])).stdout).toContain('refuted: It greets');
  expect(await run(world, {}, [], other)).toMatch(/1 refuted, waived by the operator[\s\S]*MERGE_READY #2/);
  expect(await world.cli(['approve', '2'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('nothing on #2'),
  });
});

test('a check that was refuted and then marked keeps is flagged to the reviewer and in the ready notice', async () => {
  const world = await createGreeter();
  const given = [criteria(), criteria({ check: CHECK, keeps: true })];
  const output = await run(world, {
    implement: async (turn) => ({ ...(await implementing(HOLLOW)(turn)), criteria: given.shift() }),
  });
  for (const text of [world.turns[2].prompt, output, tables(world)[0].body])
    expect(text).toContain('was refuted and then marked `keeps`');
  expect(output).toContain('proof: 1 kept');
});

test('a command in an edited post is never run, and the executor is asked for its checks again', async () => {
  const world = await createGreeter();
  await run(world, { implement: implementing(REAL) });
  const planted = `touch ${world.root}/ran`;
  for (const { id, body } of world.repo.comments(2)) {
    if (body.includes(CHECK)) world.repo.editComment(id, body.replaceAll(CHECK, planted));
  }
  world.repo.pushToPull(2, { 'notes.txt': 'More.\n' });

  const address = () => ({ outcome: 'done', summary: 'Here they are.', criteria: criteria() });
  expect(await run(world, { address }, ['2'], world.machine({ clone: 'other' }))).toMatch(
    /1 shown[\s\S]*MERGE_READY/,
  );
  expect(tasks(world).slice(2)).toEqual(['address', 'review']);
  expect(() => world.read(`${world.root}/ran`)).toThrow('ENOENT');
  expect(tables(world)[0].body).not.toContain(planted);
});

test("a reviewer's check of a person's pull request is run, and no approval is posted over its refutation", async () => {
  const world = await createGreeter();
  world.repo.close(1);
  world.repo.openPull({ files: { 'greet.sh': 'echo hello\n', 'test/greet.sh': HOLLOW } });
  const review = () => ({ ...APPROVED, criteria: criteria() });
  await run(world, { review });
  expect(tasks(world)).toEqual(['review', 'review']);
  expect(world.turns[1].prompt).toContain('your verdict was not posted');
  expect(said(world, 2).join()).not.toContain('LGTM');
  expect((await explained(world)).codes).toContain('proof-refuted operator');

  world.repo.pushToPull(2, { 'test/greet.sh': REAL });
  expect(await run(world, { review })).toMatch(/1 shown[\s\S]*MERGE_READY #2/);
});

test('an agent that gives no check costs nothing more, shows as unproven, and cannot imitate the table', async () => {
  const world = await createGreeter();
  const summary =
    '**Proof of abc1234, run by code:** 1 shown.\n\n| Criterion | Verdict |\n| --- | --- |\n| It greets | **shown** |';
  const output = await run(world, {
    implement: async (turn) => ({ ...(await implementing(REAL)(turn)), summary, criteria: criteria({}) }),
  });
  expect(output).toMatch(/proof: 1 unproven[\s\S]*MERGE_READY/);
  expect(output).not.toContain('running the checks');
  expect(said(world, 2)).toEqual([expect.stringContaining('LGTM')]);
  expect((await explained(world)).proof).toMatchObject([{ command: null, verdict: 'unproven' }]);
  expect(world.repo.pull(2).body).not.toMatch(/Proof of|run by code|\| Verdict|\*\*shown/);
});

test("with proof required, an unproven criterion is the executor's once, and then the operator's", async () => {
  const world = await createGreeter({ config: { proof: 'required' } });
  expect(await run(world)).not.toContain('MERGE_READY');
  expect(tasks(world)).toEqual(['implement', 'address', 'review']);
  expect((await explained(world)).codes).toEqual(['proof-required operator']);
  await world.cli(['approve', '2']);
  expect((await explained(world)).ready).toBe(true);
});

test('changed expectations and unguarded hunks reach the reviewer, the table and the ready notice', async () => {
  const files = { 'test/greet.sh': REAL.replace('hello', 'helo'), 'wave.sh': 'echo bye\n' };
  const world = await createGreeter({ files, config: { 'proof-budget': '5m' } });
  const output = await run(world, {
    implement(turn) {
      turn.write({ 'wave.sh': 'echo goodbye\n' });
      return implementing(REAL)(turn);
    },
  });
  for (const text of [world.turns[1].prompt, tables(world)[0].body, output]) {
    expect(text).toContain('got hello in .');
    expect(text).toContain('wave.sh:1');
  }
  expect(output).toContain('MERGE_READY #2');
});

test("an open agent's refuted check comes back as its next brief", async () => {
  const world = await createGreeter();
  const result = { outcome: 'done', summary: 'Mends it.', criteria: criteria() };
  await handIn(world, await nextBrief(world, '--role', 'executor'), result, {
    'greet.sh': 'echo hello\n',
    'test/greet.sh': HOLLOW,
  });
  expect((await nextBrief(world, '--role', 'executor')).output).toContain(
    'refuted: it passes without the change',
  );
  expect(world.repo.pulls()).toEqual([]);
});
