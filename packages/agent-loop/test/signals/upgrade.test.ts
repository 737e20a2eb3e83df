// The first runs after protocol 0.2's scripts, with each field that their state files can hold.
import { expect, test } from 'vitest';
import { openDesk } from './desk.ts';

const POLL = 'pr-poll --pr 1';

test("a reviewer's own file is read, with the checks that it had seen finish", async () => {
  const { repo, say, leaveLegacyState } = await openDesk({ config: { 'review-waits-for-ci': 'on' } });
  const state = {};
  for (const number of repo.seed({ pulls: 3 }).pulls) {
    repo.setCheck(number, { name: 'test', workflow: 'CI', conclusion: 'success' });
    repo.setStatus(number, { context: 'deploy', state: 'failure' });
    state[number] = {
      sha: repo.pull(number).head,
      lastComment: repo.comment(number, '[reviewer] Review: one finding'),
      lastReviewComment: 0,
    };
  }
  state[1].ci = { 'check:CI/test': 'SUCCESS', 'status:deploy': 'FAILURE' };
  state[2].ci = { 'status:deploy': 'FAILURE' };
  leaveLegacyState('pr-state-second', state);

  const watch = () => say('pr-watch --reviewer second');
  expect([await watch(), await watch()]).toEqual(['CI_DONE:2', 'NONE']);
});

test('reviews and replies are new from their own cursors, and a failed status is not said again', async () => {
  const { repo, say, leaveLegacyState } = await openDesk();
  repo.openPull({ files: { 'a.txt': '1\n' } });
  const thread = repo.inlineComment(1, { path: 'a.txt', line: 1, body: 'Why?' });
  repo.reply(1, thread, '[executor] For old clients.');
  const accept = () => ({
    reviewComments: repo.reply(1, thread, 'confirmed'),
    reviews: repo.review(1, { state: 'APPROVED', as: 'teammate' }),
  });
  const delivered = accept();
  const missed = accept();
  const status = repo.setStatus(1, { context: 'deploy', state: 'failure' });
  const ciFailedKey = `${repo.pull(1).head}:deploy@status:${status}`;
  leaveLegacyState('pr-poll-1', { comments: 0, ...delivered, ciFailedKey });

  const output = await say(POLL);
  for (const id of Object.values(missed)) expect(output).toContain(`id: ${id}\n`);
  for (const id of Object.values(delivered)) expect(output).not.toContain(`id: ${id}\n`);
  expect(output).not.toContain('CI_FAILING');
  expect(await say(POLL)).toBe('NONE');
});

test.each([
  [{}, 'NO_LOCAL_CI'],
  [{ localCiDown: true }, 'NONE'],
])('the wait for the local runner carries on from %j', async (flag, expected) => {
  const { standIn, repo, say, leaveLegacyState } = await openDesk({ config: { 'local-ci': 'local-ci' } });
  repo.openPull();
  const head = { sha: repo.pull(1).head, seenAt: standIn.clock.now() };
  leaveLegacyState('pr-poll-1', { comments: 0, reviews: 0, reviewComments: 0, head, ...flag });
  standIn.clock.advance(305_000);
  expect(await say(POLL)).toBe(expected);
});

test.each([
  [POLL, 'NEW_COMMENT'],
  ['pr-watch', 'REVIEW_COMMENTS:1'],
  ['pr-qa', 'QA_READY:1'],
])('a first %s that cannot read the block drops nothing', async (command, signal) => {
  const { standIn, repo, say, leaveLegacyState } = await openDesk();
  repo.openPull();
  const last = repo.comment(1, '[reviewer] LGTM');
  leaveLegacyState('pr-poll-1', { comments: last, reviews: 0, reviewComments: 0 });
  for (const name of ['pr-state', 'pr-qa-state'])
    leaveLegacyState(name, { 1: { sha: repo.pull(1).head, lastComment: last, lastReviewComment: 0 } });
  repo.comment(1, 'confirmed');

  standIn.fault({ path: '/AGENTS.md', status: 403 });
  expect(await say(command)).toBe('NONE');
  expect([(await say(command)).split('\n')[0], await say(command)]).toEqual([signal, 'NONE']);
});
