import { assessReadiness, computePollSignals } from '@agent-loop/core';
import { expect, test } from 'vitest';
import { BUG, CLEAN, createPull, scored } from '../pr-review/pull.ts';

async function explainApproved(answer) {
  const world = await createPull([answer], { config: { 'review-bot': 'greptile' } });
  world.repo.comment(1, `[reviewer] LGTM — ${world.repo.pull(1).head}`);
  const live = await world.cli(['explain', '1', '--json', '--save', 'report.json']);
  return { ...world, live };
}

test.each([
  [[], CLEAN],
  [['bot-findings'], scored(2, BUG)],
  [['bot-pending'], 'hang'],
  [['bot-not-reviewed'], 'skipped'],
])('explain gives the reasons %j of the review bot, live and from a file', async (codes, answer) => {
  const { cli, live } = await explainApproved(answer);
  expect(JSON.parse(live.stdout).reasons.map(({ code }) => code)).toEqual(codes);
  const replayed = await cli(['explain', '--from', 'report.json', '--json'], {
    env: { GH_TOKEN: undefined },
  });
  expect(replayed.stdout).toBe(live.stdout);
});

test('the library, which reads no bot, never says ready without it', async () => {
  const { read } = await explainApproved(CLEAN);
  const { snapshot, reading, now } = JSON.parse(read('report.json'));
  expect(assessReadiness(snapshot, reading, now)).toMatchObject({
    ready: false,
    reasons: [{ code: 'bot-unread' }],
  });
  const signalsWith = (reviewBot) =>
    computePollSignals(snapshot, null, {
      reading: { ...reading, config: { ...reading.config, reviewBot } },
      now,
    }).signals.length;
  expect([signalsWith('greptile'), signalsWith(null)]).toEqual([0, 1]);
});
