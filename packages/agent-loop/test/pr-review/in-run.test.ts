import { installGreptileBot } from '@agent-loop/stand-in';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, findings, IMPLEMENTED, run, runArgs, tasks } from '../run/project.ts';
import { until } from '../support/world.ts';
import { BUG, CLEAN, FILES, fix, HOLE, NIT, REJECTED, scored, triage } from './pull.ts';

async function createWatchedProject(answers, config = {}) {
  const world = await createProject({ config: { 'review-bot': 'greptile', ...config } });
  const bot = installGreptileBot(world.repo, ({ count }) => answers[count - 1] ?? answers.at(-1), {
    reviewsPushes: true,
  });
  onTestFinished(bot.close);
  return world;
}

const SCRIPT = {
  implement({ write }) {
    write(FILES);
    return IMPLEMENTED;
  },
  triage: triage(),
  fix,
};

test("the bot's rounds come before the reviewer, use up none of its rounds, and never end in a merge", async () => {
  const world = await createWatchedProject([scored(2, BUG), CLEAN], {
    'max-rounds': 2,
    'auto-merge': 'passed',
  });
  const reviews = [findings('It drops the name')];
  const review = () =>
    reviews.shift() ?? { outcome: 'approve', summary: 'Good.', criteria: IMPLEMENTED.criteria };
  const running = world.spawnCli(runArgs(world, { ...SCRIPT, review }));
  await until(() => running.stdout.includes('MERGE_READY #2'));
  expect(tasks(world)).toEqual(['implement', 'triage', 'fix', 'review', 'address', 'review']);
  expect(world.repo.pull(2)).toMatchObject({ state: 'open', labels: ['needs-operator'] });
});

test('without a verdict nothing is ready', async () => {
  const world = await createProject({ config: { 'review-bot': 'greptile' } });
  expect(await run(world, SCRIPT)).not.toContain('MERGE_READY');
  expect(tasks(world)).toEqual(['implement']);
});

test('a grave finding that survives withholds MERGE_READY', async () => {
  const world = await createWatchedProject([scored(2, HOLE)]);
  const running = world.spawnCli(runArgs(world, SCRIPT));
  await until(() => world.turns.length > 1 && world.repo.pull(2).labels.includes('needs-operator'));
  expect(running.stdout).not.toContain('MERGE_READY');
  const { stdout } = await world.cli(['status', '--json']);
  expect(JSON.parse(stdout).needsYou).toMatchObject([
    { state: 'stuck', message: expect.stringContaining('P1 security b.js:1 left') },
  ]);
});

test('a stall over lesser findings leaves the verdict to the reviewer', async () => {
  const world = await createWatchedProject([scored(3, NIT)]);
  const running = world.spawnCli(runArgs(world, { ...SCRIPT, triage: triage([NIT, REJECTED]) }));
  await until(() => running.stdout.includes('MERGE_READY #2'));
  expect(tasks(world)).toEqual(['implement', 'triage', 'review']);
});
