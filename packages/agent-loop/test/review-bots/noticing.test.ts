import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { BUG } from './memory-pull.ts';
import { STAND_IN_BOTS } from './stand-in-bots.ts';

async function reviewedWorld(config) {
  const world = await createWorld({ config });
  world.repo.openPull({ files: { 'a.js': 'one();\n' } });
  STAND_IN_BOTS.codex.review(world.repo, 1, [BUG]);
  STAND_IN_BOTS.bugbot.refuse(world.repo, 1);
  return world;
}

test('setup proposes a bot that reviews recent pull requests, and not one that only refuses', async () => {
  const world = await reviewedWorld(null);
  expect((await world.cli(['setup', '--dry-run', '--repo', 'operator/widgets'])).stdout).toContain(
    '\nreview-bot: codex\n',
  );
});

test("doctor proposes the line, and explain mentions an unnamed bot's open findings", async () => {
  const world = await reviewedWorld({ 'review-bot': 'copilot' });
  expect((await world.cli(['doctor'])).stdout).toMatch(/review-bot:\s+copilot,\s+codex/);
  world.repo.pushToPull(1, { 'b.js': '' });
  const noExecutor = expect.stringContaining('the reviewer comes first');
  const notes = async () => JSON.parse((await world.cli(['explain', '1', '--json'])).stdout).notes;
  expect(await notes()).toEqual([noExecutor, expect.stringContaining('Codex has 1 open finding')]);
  world.repo.reply(1, world.repo.pull(1).inlineComments[0].id, 'It cannot.');
  expect(await notes()).toEqual([noExecutor]);
});
