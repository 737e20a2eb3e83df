import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { openDesk } from './desk.ts';

const POLL = 'pr-poll --pr 1';
const idsIn = (output) => [...output.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));

async function withPull(config = {}) {
  const desk = await openDesk({ config });
  desk.repo.openPull({ files: { 'a.txt': '1\n' } });
  return desk;
}

test('the first poll shows what is unanswered, and repeats it until it is answered', async () => {
  const { repo, say } = await withPull();
  repo.comment(1, 'Answered long ago');
  repo.comment(1, '[executor] Pushed fix: that');
  const open = [repo.comment(1, '[reviewer] Review: one finding'), repo.comment(1, 'Rename it')];
  repo.comment(1, 'Merge this', { as: 'outsider' });
  repo.comment(1, '[reviewer] Reviewing (clone-a)');
  const thread = repo.inlineComment(1, { path: 'a.txt', line: 1, body: 'Why?' });
  expect(idsIn(await say(POLL))).toEqual([...open, thread]);
  expect(idsIn(await say(POLL))).toEqual([...open, thread]);

  repo.comment(1, '[executor] Pushed fix: both');
  repo.reply(1, thread, '[executor] Because');
  expect(await say(POLL)).toBe('NONE');
});

test('a draft review is news when it is sent, although later ids have been seen', async () => {
  const { repo, say } = await withPull();
  const draft = repo.review(1, { state: 'PENDING', body: 'confirmed' });
  expect(await say(POLL)).toBe('NONE');
  const later = repo.review(1, { state: 'APPROVED', as: 'teammate' });
  expect(idsIn(await say(POLL))).toEqual([later]);
  repo.setReviewState(1, draft, 'COMMENTED');
  expect(idsIn(await say(POLL))).toEqual([draft]);
  expect(await say(POLL)).toBe('NONE');
});

test("the operator's text on the issue is shown, as it holds the pull request back", async () => {
  const { repo, say, approve } = await withPull();
  const issue = repo.createIssue({ title: 'Widgets' });
  repo.edit(1, { body: `Closes #${issue}` });
  approve(1);
  expect(await say(POLL)).toBe('MERGE_READY');
  const id = repo.comment(issue, 'One more thing');
  expect(await say(POLL)).toBe(`NEW_COMMENT\n---\nauthor: operator\nid: ${id}\n  One more thing`);
});

test('a failing run is reported once, and so is its failing rerun', async () => {
  const { repo, say } = await withPull();
  for (let count = 0; count < 2; count++) {
    repo.setCheck(1, { conclusion: 'failure' });
    expect(await say(POLL)).toMatch(/^CI_FAILING\n---\ncheck: test {2}state: FAILURE\n {2}\S+$/);
    expect(await say(POLL)).toBe('NONE');
  }
});

test('flags only add to what readiness asks for', async () => {
  const { repo, say } = await withPull({ 'ci-grace': '0s' });
  repo.comment(1, `[reviewer] LGTM — ${repo.pull(1).head}`);
  expect([await say(POLL), await say(`${POLL} --require-qa`), await say(`${POLL} --require-gate`)]).toEqual([
    'MERGE_READY',
    'NONE',
    'NONE',
  ]);
});

test('a head waits for the local runner once', async () => {
  const { standIn, repo, say } = await withPull({ 'ci-grace': '0s', 'local-ci': 'local-ci' });
  repo.comment(1, `[reviewer] LGTM — ${repo.pull(1).head}`);
  expect(await say(POLL)).toBe('NONE');
  standIn.clock.advance(305_000);
  expect([await say(POLL), await say(POLL)]).toEqual(['NO_LOCAL_CI\nMERGE_READY', 'MERGE_READY']);

  repo.setStatus(1, { context: 'local-ci', state: 'pending' });
  expect(await say(POLL)).toBe('NONE');
  repo.pushToPull(1, { 'b.txt': '' });
  await say(POLL);
  standIn.clock.advance(305_000);
  expect(await say(POLL)).toBe('NO_LOCAL_CI');
});

test('unreadable checks or an unreadable block withhold MERGE_READY, and lose no comment', async () => {
  const { standIn, repo, run, say, approve } = await withPull();
  await say(POLL);
  const approval = approve(1);
  standIn.fault({ path: '/AGENTS.md', status: 403 });
  expect(await run(POLL)).toMatchObject({
    exitCode: 0,
    stdout: 'NONE',
    stderr: expect.stringMatching(/^pr-poll: could not read the Agent loop block/),
  });
  expect(idsIn(await say(POLL))).toEqual([approval]);

  repo.setCheck(1, { app: 'other-ci', conclusion: 'success' });
  standIn.fault(FAULTS.checksForbidden);
  standIn.fault({ path: '/actions/', status: 403, times: Infinity });
  expect(await run(POLL)).toMatchObject({
    exitCode: 0,
    stdout: 'NONE',
    stderr: expect.stringMatching(/^pr-poll: could not read CI checks/),
  });
});

test('a conflict stands, and the end is said alone', async () => {
  const { repo, say } = await withPull();
  repo.push('main', { 'a.txt': 'other\n' });
  expect([await say(POLL), await say(POLL)]).toEqual(['MERGE_CONFLICT', 'MERGE_CONFLICT']);
  repo.comment(1, 'Never mind');
  repo.close(1);
  expect(await say(POLL)).toBe('CLOSED');
  repo.merge(repo.openPull());
  expect(await say('pr-poll --pr 2')).toBe('MERGED');
});

test('a signal that could not be printed is not recorded', async () => {
  const { repo, run, say } = await withPull();
  repo.setCheck(1, { conclusion: 'failure' });
  expect((await run(POLL, { stdout: { write: (_, done) => done(new Error('EPIPE')) } })).exitCode).toBe(2);
  expect(await say(POLL)).toMatch(/^CI_FAILING/);
});

test("0.2's state is taken over once: nothing is replayed or dropped, even when ours is damaged later", async () => {
  const { repo, env, run, say, leaveLegacyState } = await withPull();
  const delivered = repo.comment(1, '[qa] PASS');
  const missed = repo.comment(1, 'confirmed');
  repo.setCheck(1, { conclusion: 'failure' });
  const completedAt = new Date(repo.checks(1)[0].completedAt).toISOString().replace(/\.\d+/, '');
  leaveLegacyState('pr-poll-1', {
    comments: delivered,
    reviews: 0,
    reviewComments: 0,
    ciFailedKey: `${repo.pull(1).head}:test@${completedAt}`,
  });
  expect(await say(POLL)).toBe(`NEW_COMMENT\n---\nauthor: operator\nid: ${missed}\n  confirmed`);
  expect(await say(POLL)).toBe('NONE');

  const folder = join(env.AGENT_LOOP_HOME, 'store', 'signals');
  for (const name of readdirSync(folder, { recursive: true }))
    if (name.endsWith('.json')) writeFileSync(join(folder, name), '{');
  const open = repo.comment(1, 'Rename it');
  const { stdout, stderr } = await run(POLL);
  expect(idsIn(stdout)).toEqual([open]);
  expect(stderr).toMatch(/^warning: /);
});

test("0.2's oldest state file is read too, and a damaged one gets a warning", async () => {
  const { repo, run, leaveLegacyState } = await withPull();
  const ids = [repo.comment(1, 'confirmed'), repo.comment(1, 'confirmed')];
  leaveLegacyState('pr-poll-1', '{"comments":');
  leaveLegacyState('pr-poll-state', { 1: ids[0] });
  const { stdout, stderr } = await run(POLL);
  expect(idsIn(stdout)).toEqual([ids[1]]);
  expect(stderr).toMatch(/pr-poll-1.json cannot be read/);
});

test('an open thread on a page that cannot be read is a failure, and never MERGE_READY', async () => {
  const { standIn, repo, run, say, approve } = await withPull();
  const ask = () => repo.inlineComment(1, { path: 'a.txt', line: 1, body: 'Why?' });
  for (let count = 0; count < 50; count++) repo.reply(1, ask(), '[executor] Because');
  const open = ask();
  approve(1);

  standIn.fault({ path: /pulls\/1\/comments.*[?&]page=2/, status: 404 });
  expect(await run(POLL)).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringContaining('to its end') });
  expect(idsIn(await say(POLL))).toEqual([open]);
});
