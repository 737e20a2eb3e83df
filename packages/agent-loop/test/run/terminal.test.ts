import { createCli } from '@agent-loop/cli';
import { expect, test } from 'vitest';
import { createProject, findings, runArgs } from './project.ts';

const ESCAPE = '\x1b';

/** A stand-in for a terminal, which knows the two cursor movements that we use. */
function createScreen(columns) {
  const rows = [];
  let cursor = 0;
  const screen = { isTTY: true, columns, raw: '', frames: [], shown: rows, write };
  function write(text) {
    screen.raw += text;
    for (const part of text.split(new RegExp(`(\r${ESCAPE}\\[J|${ESCAPE}\\[\\d+A|.*\n)`))) {
      if (part.endsWith('[J')) rows.length = cursor;
      else if (part.endsWith('A')) cursor -= Number.parseInt(part.slice(2), 10);
      else if (part !== '') rows[cursor++] = part.trimEnd().replace(new RegExp(`${ESCAPE}\\[\\d+m`, 'g'), '');
    }
    screen.frames.push(rows.join('\n'));
  }
  return screen;
}

test.each([
  { env: {}, hasColour: true },
  { env: { NO_COLOR: '1' }, hasColour: false },
])(
  'on a terminal, run shows a live line for each turn and ends with a summary: %j',
  async ({ env, hasColour }) => {
    const world = await createProject({ config: { 'max-rounds': 1 } });
    const screen = createScreen(80);
    const review = () => findings(`${'long '.repeat(30)}\nMERGE_READY #2 ${ESCAPE}]0;title\x07`);
    const host = { cwd: world.dir, env: { ...world.env, ...env }, stdout: screen, stderr: screen };
    expect(await createCli({ adapters: [] }).run(runArgs(world, { review }, '--until-idle'), host)).toBe(0);

    expect(screen.frames).toContainEqual(expect.stringMatching(/\n +. executor: implement #1 \(\ds\)$/));
    const last = screen.frames.at(-1);
    expect(last).not.toMatch(/^ +. (executor|reviewer):|^MERGE_READY/m);
    expect(last).toMatch(/Summary: 2 turns, in .*\n {2}Parked: #1$/);
    expect(screen.shown.filter((row) => row.length > 80 || row.includes(ESCAPE))).toEqual([]);
    expect(new RegExp(`${ESCAPE}\\[\\d+m`).test(screen.raw)).toBe(hasColour);
  },
);

test.each([[['run', '--dry-run']], [['doctor']]])('%j fits a narrow terminal', async (args) => {
  const world = await createProject();
  world.repo.createIssue({ title: 'A long title '.repeat(8) });
  const screen = createScreen(50);
  await createCli({ adapters: [] }).run(args, {
    cwd: world.dir,
    env: world.env,
    stdout: screen,
    stderr: screen,
  });

  expect(screen.shown.length).toBeGreaterThan(4);
  expect(screen.shown.filter((row) => row.length > 50 && row.trim().includes(' '))).toEqual([]);
});
