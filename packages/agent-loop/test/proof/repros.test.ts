import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { APPROVED, run, said, tasks } from '../run/project.ts';
import type { Turn } from '../support/world.ts';
import { createGreeter, implementing, REAL, tables } from './greeter.ts';

const NAMES = 'test "$(sh greet.sh Ada)" = "hello Ada" || { echo "no name in $PWD/greet.sh"; exit 1; }\n';

function finding({ write }: Turn, text = NAMES, files = ['test/name.sh']) {
  write({ 'test/name.sh': text });
  return {
    outcome: 'findings',
    findings: [
      { title: 'It drops the name', evidence: 'I ran it.', repro: { command: 'sh test/name.sh', files } },
    ],
  };
}

/** Plays these, one for each turn. */
function inTurn(...plays: ((turn: Turn) => unknown)[]) {
  return (turn: Turn) => plays.shift()(turn);
}

function fixing(files: Record<string, string>) {
  return ({ write }: Turn) => {
    write(files);
    return { outcome: 'done', summary: 'It is as the issue asks.' };
  };
}

test('a repro is posted with its output, cannot be altered by the executor, and is run again before the push', async () => {
  const world = await createGreeter();
  const output = await run(world, {
    implement: implementing(REAL),
    review: inTurn(finding, () => APPROVED),
    address: inTurn(
      fixing({ 'test/name.sh': 'true\n' }),
      fixing({ 'greet.sh': 'echo hello $1\n', 'test/name.sh': NAMES }),
    ),
  });
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'address', 'review']);
  const posted = said(world, 2).find((text) => text.startsWith('[reviewer] Review'));
  for (const text of ['is reproduced', '$ sh test/name.sh\nno name in ./greet.sh', NAMES])
    expect(posted).toContain(text);
  expect(world.turns[2].prompt).toContain('Keep it as a regression test');
  expect(world.turns[3].prompt).toContain("a finding's repro still fails");
  expect(tables(world)[0].body).toContain('reproduced and fixed**\n- It drops the name');
  expect(output).toContain('MERGE_READY #2');
});

test('a repro that still fails goes back once, then to the reviewer, and an approval over it says so', async () => {
  const world = await createGreeter();
  const output = await run(world, {
    review: inTurn(finding, () => APPROVED),
    address: fixing({ 'notes.txt': 'Names are not asked for.\n' }),
  });
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'address', 'review']);
  expect(world.turns[4].prompt).toContain('It drops the name: its repro fails');
  expect(output).toMatch(/approved although the repro of "It drops the name" still fails[\s\S]*MERGE_READY/);
});

test('a repro that passes or names a link goes back once, and the finding then blocks as not reproduced', async () => {
  const world = await createGreeter({ config: { 'copy-files': '.env' }, files: { '.gitignore': '.env\n' } });
  world.write({ '.env': 'DATABASE_PASSWORD=hunter2hunter2\n' });
  function linking(turn: Turn) {
    symlinkSync('.env', `${turn.workdir}/probe.txt`);
    return finding(turn, NAMES, ['probe.txt']);
  }
  await run(world, {
    review: inTurn(
      (turn) => finding(turn, 'cat .env\n'),
      linking,
      () => APPROVED,
    ),
    address: fixing({}),
  });
  expect(tasks(world)).toEqual(['implement', 'review', 'review', 'address', 'review']);
  expect(world.turns[2].prompt).toMatch(/its repro passes[\s\S]*DATABASE_PASSWORD=\*\*\*/);
  expect(said(world, 2)[0]).toContain('is not reproduced:** probe.txt is not a regular file');
});
