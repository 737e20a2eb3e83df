import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { chainedIssue, talk } from './repositories.ts';

test('each of 1,000 open pull requests is signalled, and none is taken for closed', async () => {
  // An Enterprise token's limit: the first run alone uses up a personal one.
  const { repo, cli } = await createWorld({ standIn: { rateLimit: 15_000 } });
  const { pulls } = repo.seed({ pulls: 1000 });
  const tokens = pulls.toReversed().map((number) => `QA_READY:${number}`);
  expect((await cli(['pr-qa'])).stdout).toBe(`${tokens.join(' ')}\n`);
  repo.comment(1, 'Look again.');
  expect(await cli(['pr-qa'])).toEqual({ exitCode: 0, stdout: 'QA_READY:1\n', stderr: '' });
});

test('a first run that outgrows the rate limit loses nothing, and ends in the next hour', async () => {
  const { standIn, repo, home, cli } = await createWorld({ standIn: { rateLimit: 250 } });
  const { pulls } = repo.seed({ pulls: 75 });
  expect(await cli(['pr-watch'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('rate limit'),
  });

  // The pause is kept by the machine's clock, which the test cannot move.
  standIn.clock.advance(61 * 60_000);
  const pauses = readdirSync(home, { recursive: true }).filter((path) => /pause[^/]*$/.test(path));
  for (const path of pauses) rmSync(join(home, path));
  const tokens = pulls.toReversed().map((number) => `REVIEW:${number}`);
  expect((await cli(['pr-watch'])).stdout).toBe(`${tokens.join(' ')}\n`);
});

test('the one issue of 5,000 that can start is found', async () => {
  const { repo, cli } = await createWorld();
  repo.seed({ issues: 5000, describe: (number) => chainedIssue(number, 5000) });
  expect(await cli(['pick-next'])).toEqual({ exitCode: 0, stdout: 'ISSUE:5000\n', stderr: '' });
});

test('one unanswered post among 2,000 withholds readiness, also when it is replayed', async () => {
  const { repo, cli } = await createWorld();
  const number = repo.openPull();
  repo.setCheck(number, { conclusion: 'success' });
  talk(repo, number, 1000);
  const thread = repo.inlineComment(number, { path: 'a.js', line: 1, body: 'Overlooked' });
  talk(repo, number, 1000);
  repo.comment(number, `[reviewer] LGTM — ${repo.pull(number).head}`);

  const live = await cli(['explain', '1', '--json', '--save', 'report.json']);
  expect(JSON.parse(live.stdout).reasons).toMatchObject([
    { message: `thread ${thread} on a.js has no answer` },
  ]);
  expect((await cli(['explain', '--from', 'report.json', '--json'])).stdout).toBe(live.stdout);
  repo.reply(number, thread, '[executor] Seen now.');
  expect((await cli(['pr-poll', '--pr', '1'])).stdout).toBe('MERGE_READY\n');
});
