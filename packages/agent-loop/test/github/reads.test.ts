import { FAULTS } from '@agent-loop/stand-in';
import { describe, expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

test('a snapshot holds all that a decision rests on, and the pull request is read last', async () => {
  const { standIn, repo, forge } = await connectToStandIn({
    files: { '.github/workflows/ci.yml': 'on: push\n' },
  });
  const issue = repo.createIssue({ title: 'Widgets' });
  repo.comment(issue, 'On the issue');
  const number = repo.openPull({ branch: 'feat/a#b', body: `Fixes #${issue}`, files: { 'a.txt': '1\n' } });
  repo.setCheck(number, { name: 'lint', conclusion: 'success' });
  standIn.clock.advance(60_000);
  const pushedAfter = standIn.clock.now() - 1000;
  const head = repo.pushToPull(number, { 'a.txt': '2\n' }, { date: 0 });
  repo.setCheck(number, { conclusion: 'failure' });
  repo.setCheck(number, { conclusion: 'success' });
  repo.setStatus(number, { context: 'local-ci', state: 'pending' });
  repo.comment(number, 'Hello', { as: 'helper[bot]' });
  repo.review(number, {
    state: 'CHANGES_REQUESTED',
    as: 'teammate',
    comments: [{ path: 'a.txt', line: 1, body: 'Sent' }],
  });
  repo.review(number, { state: 'PENDING', comments: [{ path: 'a.txt', line: 1, body: 'Draft' }] });

  const snapshot = await forge.snapshot(number);
  expect(snapshot).toMatchObject({
    pull: { head, branch: 'feat/a#b', isFork: false, state: 'open' },
    mergeable: true,
    branchHead: head,
    hasWorkflows: true,
    comments: [{ author: { login: 'helper[bot]', isBot: true } }],
    reviews: [{ state: 'CHANGES_REQUESTED', commit: head }],
    inlineComments: [{ body: 'Sent', line: 1, inReplyTo: null }],
    checks: [
      { name: 'test', workflow: 'CI', event: 'pull_request', state: 'failed' },
      { name: 'test', state: 'passed' },
      { name: 'local-ci', source: 'status', state: 'pending' },
    ],
    previousChecks: [{ name: 'lint' }],
    linkedIssue: { issue: { number: issue }, comments: [{ body: 'On the issue' }] },
  });
  expect(snapshot.headArrivedAt).toBeGreaterThan(pushedAfter);
  expect(standIn.requests.at(-1).path).toBe(`/repos/${repo.name}/pulls/${number}`);
});

test('tells issues, pull requests and nothing apart', async () => {
  const { repo, forge } = await connectToStandIn();
  const blocker = repo.createIssue({ title: 'First' });
  const issue = repo.createIssue({ title: 'Second', blockedBy: [blocker], milestone: 'v1' });
  const fork = repo.openPull({ fork: true, as: 'outsider', branch: 'work' });
  const merged = repo.openPull({ branch: 'work' });
  repo.merge(merged);

  expect((await forge.openIssues()).map(({ mayHaveBlockers }) => mayHaveBlockers)).toEqual([false, true]);
  expect(await forge.openBlockers(issue)).toEqual([blocker]);
  expect(await forge.openMilestones()).toMatchObject([{ title: 'v1' }]);
  expect(
    await Promise.all([forge.issue(fork), forge.pull(issue), forge.snapshot(99), forge.stateOf(99)]),
  ).toEqual([null, null, null, null]);
  expect(await forge.stateOf(merged)).toBe('closed');
  expect(await forge.snapshot(fork)).toMatchObject({ pull: { isFork: true }, branchHead: null });
  expect(await forge.pullsFrom('work')).toMatchObject([{ number: merged, state: 'merged' }]);
  expect(await forge.recentlyClosedPulls()).toMatchObject([{ number: merged }]);
  expect(await forge.commitsBehind(repo.pull(fork).head, 'main')).toBe(2);
});

test('reads the default branch, and notices a file that was missing', async () => {
  const { repo, forge } = await connectToStandIn({
    files: { 'rules/ü b.md': 'é', 'rules/deep/c.md': '', 'rules.md': '' },
  });
  expect(await forge.filesUnder('rules/')).toEqual(['rules/deep/c.md', 'rules/ü b.md']);
  expect(await Promise.all(['rules/ü b.md', 'rules.md', 'rules', 'AGENTS.md'].map(forge.file))).toEqual([
    'é',
    '',
    null,
    null,
  ]);
  repo.push('main', { 'AGENTS.md': 'Now' });
  expect(await forge.file('AGENTS.md')).toBe('Now');
});

test('a token that may not read check runs sees the jobs of Actions, or nothing', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.openPull();
  standIn.fault(FAULTS.checksForbidden);
  expect(await forge.checks(repo.pull(number).head)).toBeNull();
  repo.setCheck(number, { conclusion: 'failure', log: 'expected 2\n' });
  const checks = await forge.checks(repo.pull(number).head);
  expect(checks).toMatchObject([{ app: 'github-actions', workflow: 'CI', name: 'test', state: 'failed' }]);
  expect(await forge.checkLog(checks[0])).toContain('expected 2');
});

describe('paging', () => {
  test('a list is whole, also when it grows past a full page', async () => {
    const { repo, forge } = await connectToStandIn();
    const number = repo.openPull();
    for (let count = 0; count < 200; count++) repo.comment(number, `Remark ${count}`);
    expect((await forge.snapshot(number)).comments).toHaveLength(200);
    repo.comment(number, 'One more');
    expect((await forge.snapshot(number)).comments).toHaveLength(201);
  });

  test.each([502, 404])(
    'a next page that answers %i is an error, never "no open threads"',
    async (status) => {
      const { standIn, repo, forge } = await connectToStandIn();
      const number = repo.openPull({ files: { 'a.txt': '1\n' } });
      const comments = Array.from({ length: 101 }, () => ({ path: 'a.txt', line: 1, body: 'Here' }));
      repo.review(number, { comments });
      standIn.fault({ ...FAULTS.brokenNextPage, status });
      await expect(forge.snapshot(number)).rejects.toMatchObject({ failure: 'transient' });
    },
  );
});

describe('changes', () => {
  test('names what moved, in five requests at any size', async () => {
    const { standIn, repo, forge } = await connectToStandIn();
    repo.seed({ issues: 120, pulls: 120 });
    standIn.clock.advance(5000);
    expect((await forge.changes()).isUnknown).toBe(true);
    standIn.requests.length = 0;
    expect(await forge.changes()).toEqual({ isUnknown: false, numbers: [], defaultBranchMoved: false });
    expect(standIn.requests.map(({ status }) => status)).toEqual([304, 304, 304, 304, 304]);

    const comment = repo.comment(3, 'Hello');
    repo.addLabel(5, 'bug');
    repo.pushToPull(130, { 'b.txt': '' });
    repo.inlineComment(140, { path: 'seeded-140.txt', line: 1, body: 'Here' });
    repo.close(150);
    expect(await forge.changes()).toEqual({
      isUnknown: false,
      numbers: [3, 5, 130, 140, 150],
      defaultBranchMoved: false,
    });
    repo.editComment(comment, 'Hello again');
    repo.push('main', { 'c.txt': '' });
    expect(await forge.changes()).toEqual({ isUnknown: false, numbers: [3], defaultBranchMoved: true });
    repo.deleteComment(comment);
    expect((await forge.changes()).numbers).toEqual([3]);
  });

  test('is unknown when more happened than a page holds', async () => {
    const { standIn, repo, forge } = await connectToStandIn();
    const issue = repo.createIssue({ title: 'Busy' });
    await forge.changes();
    for (let count = 0; count < 101; count++) repo.comment(issue, 'More');
    standIn.clock.advance(5000);
    expect((await forge.changes()).isUnknown).toBe(true);
    expect((await forge.changes()).isUnknown).toBe(false);
  });
});
