import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { chainedIssue, talk } from './repositories.ts';

test('each of 1,000 open pull requests is signalled, and none is taken for closed', async () => {
  const { repo, cli } = await createWorld({ sandbox: { rateLimit: 15_000 } });
  const { pulls } = repo.seed({ pulls: 1000 });
  const tokens = pulls.toReversed().map((number) => `QA_READY:${number}`);
  expect((await cli(['pr-qa'])).stdout).toBe(`${tokens.join(' ')}\n`);
  repo.comment(1, 'Look again.');
  expect(await cli(['pr-qa'])).toEqual({ exitCode: 0, stdout: 'QA_READY:1\n', stderr: '' });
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
