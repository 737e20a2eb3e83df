import { expect, test } from 'vitest';
import { openDesk } from './desk.ts';

const MINUTE = 60_000;
const WATCH = 'pr-watch';

async function reviewed(config = {}) {
  const desk = await openDesk({ config });
  desk.repo.openPull({ files: { 'a.txt': '1\n' } });
  await desk.say(WATCH);
  desk.repo.comment(1, '[reviewer] Review: one finding');
  expect(await desk.say(WATCH)).toBe('NONE');
  return desk;
}

test('tokens are grouped, with no cap, and a quiet run is a few free requests', async () => {
  const { standIn, repo, say } = await openDesk();
  const { pulls } = repo.seed({ pulls: 60 });
  repo.openPull({ fork: true, as: 'outsider' });
  const tokens = pulls.toReversed().map((number) => `REVIEW:${number}`);
  expect(await say(WATCH)).toBe(tokens.join(' '));
  standIn.requests.length = 0;
  expect(await say(WATCH)).toBe(tokens.join(' '));
  expect(standIn.requests.map(({ status }) => status)).toEqual(Array(7).fill(304));

  for (const number of [2, 1]) repo.close(number);
  repo.push('main', { 'seeded-3.txt': 'other\n' });
  const skip = pulls.slice(4).join(',');
  expect(await say(`${WATCH} --skip ${skip}`)).toBe('CLOSED:1 CLOSED:2 MERGE_CONFLICT:3 REVIEW:4');
});

test('comments are news once, and an open thread until it is answered', async () => {
  const { repo, say } = await reviewed();
  repo.comment(1, '[executor] That is intended');
  expect([await say(WATCH), await say(WATCH)]).toEqual(['REVIEW_COMMENTS:1', 'NONE']);
  repo.comment(1, '[executor] Read before the next verdict');
  repo.comment(1, '[reviewer] Recheck: still wrong');
  expect(await say(WATCH)).toBe('NONE');
  const thread = repo.inlineComment(1, { path: 'a.txt', line: 1, body: 'Why?' });
  expect([await say(WATCH), await say(WATCH)]).toEqual(['REVIEW_COMMENTS:1', 'REVIEW_COMMENTS:1']);
  repo.reply(1, thread, '[reviewer] Because');
  expect(await say(WATCH)).toBe('NONE');
});

test('a signal that was delivered and then lost comes back, until the reviewer answers', async () => {
  const { standIn, repo, say, approve } = await reviewed();
  repo.pushToPull(1, { 'a.txt': '2\n' });
  repo.comment(1, '[executor] Pushed fix: it');
  expect([await say(WATCH), await say(WATCH)]).toEqual(['REVIEW:1', 'NONE']);
  standIn.clock.advance(11 * MINUTE);
  expect([await say(WATCH), await say(WATCH)]).toEqual(['REVIEW:1', 'REVIEW:1']);
  const approval = approve(1);
  expect(await say(WATCH)).toBe('NONE');
  standIn.clock.advance(60 * MINUTE);
  expect(await say(WATCH)).toBe('NONE');
  repo.editComment(approval, '[reviewer] LGTM. Edited');
  expect(await say(WATCH)).toBe('REVIEW:1');
});

test('a labelled pull request that starts to conflict is signalled, though nothing on it changed', async () => {
  const { repo, say } = await reviewed();
  repo.addLabel(1, 'needs-operator');
  expect(await say(WATCH)).toBe('NONE');
  repo.push('main', { 'a.txt': 'other\n' });
  repo.delayMergeable(1, 4);
  expect([await say(WATCH), await say(WATCH), await say(WATCH)]).toEqual([
    'NONE',
    'NONE',
    'MERGE_CONFLICT:1',
  ]);
});

test('a change that no list shows is found by the sweep', async () => {
  const { standIn, repo, say } = await reviewed();
  standIn.clock.advance(11 * MINUTE);
  await say(WATCH);
  standIn.fault({ path: /sort=updated|\/pulls\?/, stale: true, times: Infinity });
  repo.comment(1, 'Look again');
  expect(await say(WATCH)).toBe('NONE');
  standIn.clock.advance(6 * MINUTE);
  expect(await say(WATCH)).toBe('REVIEW_COMMENTS:1');
});

test('CI_DONE comes with each finished run', async () => {
  const { repo, say } = await reviewed({ 'review-waits-for-ci': 'on' });
  for (let count = 0; count < 2; count++) {
    repo.setCheck(1, { status: 'in_progress' });
    expect(await say(WATCH)).toBe('NONE');
    repo.setCheck(1, { conclusion: 'success' });
    expect([await say(WATCH), await say(WATCH)]).toEqual(['CI_DONE:1', 'NONE']);
  }
});

test('the first claim holds until it is stale, and a replaced one never revives', async () => {
  const { standIn, repo, say } = await openDesk();
  repo.openPull();
  const check = () => say(`${WATCH} --reviewer b --check-claim 1`);
  expect([await check(), await say(`${WATCH} --reviewer b`)]).toEqual(['OPEN', 'REVIEW:1']);
  repo.comment(1, '[reviewer] Reviewing (b)', { as: 'outsider' });
  repo.comment(1, '[reviewer] Reviewing (a)');
  repo.comment(1, '[reviewer] Reviewing (b)');
  expect([await check(), await say(`${WATCH} --reviewer b`)]).toEqual(['THEIRS a', 'NONE']);

  repo.comment(1, '[reviewer] Review: one finding');
  standIn.clock.advance(60 * MINUTE);
  repo.pushToPull(1, { 'b.txt': '' });
  expect([await check(), await say(`${WATCH} --reviewer b`)]).toEqual(['THEIRS a', 'NONE']);
  standIn.clock.advance(31 * MINUTE);
  expect([await check(), await say(`${WATCH} --reviewer b`)]).toEqual(['OPEN', 'REVIEW:1']);
  repo.comment(1, '[reviewer] Reviewing (b)');
  standIn.clock.advance(MINUTE);
  repo.pushToPull(1, { 'c.txt': '' });
  expect(await check()).toBe('MINE');
});

test("QA hears a head once, and each of the operator's comments", async () => {
  const { repo, say } = await openDesk({ config: { 'qa-gate': 'on' } });
  repo.openPull();
  expect([await say('pr-qa'), await say('pr-qa')]).toEqual(['QA_READY:1', 'NONE']);
  repo.comment(1, '[executor] Pushed fix: it');
  expect(await say('pr-qa')).toBe('NONE');
  repo.comment(1, '[The spec](https://example.com) says otherwise');
  expect([await say('pr-qa'), await say('pr-qa')]).toEqual(['QA_READY:1', 'NONE']);
  repo.close(1);
  expect([await say('pr-qa'), await say('pr-qa')]).toEqual(['CLOSED:1', 'NONE']);
});

test("0.2's state is taken over", async () => {
  const { repo, say, leaveLegacyState } = await openDesk();
  const { pulls } = repo.seed({ pulls: 4 });
  const state = {};
  for (const number of pulls) {
    repo.comment(number, '[reviewer] Review: one finding');
    state[number] = {
      sha: repo.pull(number).head,
      lastComment: repo.comment(number, 'Delivered'),
      lastReviewComment: 0,
    };
  }
  leaveLegacyState('pr-state', { ...state, 1: state[1].sha });
  leaveLegacyState('pr-qa-state', state);
  repo.comment(2, 'Missed');
  repo.pushToPull(3, { 'b.txt': '' });
  repo.close(4);
  expect([await say(WATCH), await say(WATCH)]).toEqual(['CLOSED:4 REVIEW:3 REVIEW_COMMENTS:2', 'NONE']);
  expect(await say('pr-qa')).toBe('CLOSED:4 QA_READY:3 QA_READY:2');
});
