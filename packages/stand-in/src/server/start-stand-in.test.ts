import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FAULTS } from './http/faults.ts';
import { startStandIn } from './start-stand-in.ts';

async function setUp(options = {}) {
  const standIn = await startStandIn();
  onTestFinished(standIn.close);
  const repo = standIn.createRepo({ files: { 'a.txt': 'one\n' }, ...options });
  async function call(route, { body, etag, as = 'operator' } = {}) {
    const [method, path] = route.split(' ');
    const response = await fetch(
      path.startsWith('http') ? path : `${standIn.url}/repos/${repo.name}/${path}`,
      {
        method,
        body: JSON.stringify(body),
        headers: { authorization: `token ${standIn.tokenOf(as)}`, ...(etag && { 'if-none-match': etag }) },
      },
    );
    const text = await response.text();
    const headers = Object.fromEntries(response.headers);
    return {
      status: response.status,
      headers,
      data: headers['content-type']?.includes('json') ? JSON.parse(text) : text,
    };
  }
  return { standIn, repo, call };
}

describe('git', () => {
  test('merges for real, closes the issue, and makes a rival conflict', async () => {
    const { repo, call } = await setUp();
    const issue = repo.createIssue({ title: 'Change a' });
    const first = repo.openPull({ files: { 'a.txt': 'two\n' }, body: `Fixes #${issue}` });
    const rival = repo.openPull({ files: { 'a.txt': 'three\n' } });
    expect((await call(`GET pulls/${rival}`)).data.mergeable).toBe(true);

    expect((await call(`PUT pulls/${first}/merge`, { body: { sha: repo.head() } })).status).toBe(409);
    expect((await call(`PUT pulls/${first}/merge`, { body: { sha: repo.pull(first).head } })).status).toBe(
      200,
    );
    expect(repo.file('a.txt')).toBe('two\n');
    expect(repo.issue(issue)).toMatchObject({ state: 'closed', stateReason: 'completed' });
    expect((await call(`GET pulls/${rival}`)).data).toMatchObject({
      mergeable: false,
      mergeable_state: 'dirty',
    });
    expect((await call(`PUT pulls/${rival}/merge`)).status).toBe(405);
  });

  test('a push is dated by its arrival, whatever its commit says', async () => {
    const { standIn, repo, call } = await setUp();
    const backdated = repo.push('topic', { 'b.txt': 'b' }, { date: Date.UTC(2001, 0) });
    standIn.clock.advance(3_600_000);
    const other = repo.push('other', { 'c.txt': 'c' });
    execFileSync('git', ['-C', repo.remote, 'push', '-qf', repo.remote, `${other}:refs/heads/topic`]);
    standIn.clock.advance(3_600_000);

    const { data, headers } = await call('GET activity?ref=refs/heads/topic');
    expect(data).toMatchObject([
      { activity_type: 'force_push', before: backdated, after: other },
      { activity_type: 'branch_creation', after: backdated },
    ]);
    const hoursAgo = (push) =>
      Math.round((Date.parse(headers.date) - Date.parse(push.timestamp)) / 3_600_000);
    expect(data.map(hoursAgo)).toEqual([1, 2]);
    expect((await call(`GET commits/${backdated}`)).data.commit.committer.date).toBe('2001-01-01T00:00:00Z');
  });

  test('lists the files and commits of a pull request, and refuses a second one for its branch', async () => {
    const { repo, call } = await setUp();
    const pr = repo.openPull({ branch: 'x/y', files: { 'a.txt': null, 'new dir/é.txt': '1\n2\n' } });
    repo.push('main', { 'later.txt': 'later' });
    expect((await call(`GET pulls/${pr}/files`)).data).toMatchObject([
      { filename: 'a.txt', status: 'removed', deletions: 1 },
      { filename: 'new dir/é.txt', status: 'added', additions: 2 },
    ]);
    expect((await call('GET compare/main...x%2Fy')).data).toMatchObject({ ahead_by: 1, behind_by: 1 });
    expect((await call('POST pulls', { body: { title: 'Again', head: 'x/y', base: 'main' } })).status).toBe(
      422,
    );
    expect((await call('DELETE git/refs/heads/x/y')).status).toBe(204);
    expect(repo.pull(pr).state).toBe('closed');
  });

  test('a fork has a pull ref and no branch', async () => {
    const { standIn, repo, call } = await setUp();
    const pr = repo.openPull({ branch: 'theirs', fork: true, as: 'outsider' });
    const refs = execFileSync('git', ['ls-remote', repo.remote], { encoding: 'utf8' });
    expect(refs.match(/refs\S+/g)).toEqual(['refs/heads/main', `refs/pull/${pr}/head`]);
    expect((await call(`GET pulls/${pr}`)).data.head.repo.full_name).toBe('outsider/widgets');
    const head = repo.pushToPull(pr, { 'b.txt': 'b' });
    const { data } = await call(`GET ${standIn.url}/repos/outsider/widgets/activity`);
    expect(data).toMatchObject([{ after: head }, { activity_type: 'branch_creation' }]);
    expect((await call('GET pulls?head=operator:theirs')).data).toEqual([]);
  });
});

describe('HTTP', () => {
  test('a 304 is free, and hides that a full last page has gained a next one', async () => {
    const { repo, call } = await setUp();
    const issue = repo.createIssue({ title: 'Talk' });
    const route = `GET issues/${issue}/comments?per_page=2`;
    for (const body of ['a', 'b']) repo.comment(issue, body);
    const first = await call(route);
    repo.comment(issue, 'c');

    const again = await call(route, { etag: first.headers.etag });
    expect([again.status, again.headers.link, again.headers['x-ratelimit-remaining']]).toEqual([
      304,
      undefined,
      '4999',
    ]);
    const next = /<([^>]+)>; rel="next"/.exec((await call(route)).headers.link)[1];
    expect((await call(`GET ${next}`)).data).toMatchObject([{ body: 'c' }]);
  });

  test('a spent quota answers 403 until it resets, for that user alone', async () => {
    const { standIn, call } = await setUp();
    standIn.setQuota('operator', 1, 600_000);
    expect((await call('GET issues')).status).toBe(200);
    expect(await call('GET issues')).toMatchObject({
      status: 403,
      headers: { 'x-ratelimit-remaining': '0' },
    });
    expect((await call('GET issues', { as: 'teammate' })).status).toBe(200);
    standIn.clock.advance(602_000);
    expect((await call('GET issues')).status).toBe(200);
  });

  test('keeps strangers out, drafts private and texts within their limits', async () => {
    const { standIn, repo, call } = await setUp();
    const pr = repo.openPull();
    repo.review(pr, { state: 'PENDING', comments: [{ path: 'a.txt', line: 1, body: 'Draft' }] });
    expect((await fetch(`${standIn.url}/user`)).status).toBe(401);
    expect((await call('GET issues', { as: 'outsider' })).status).toBe(404);
    expect((await call(`GET pulls/${pr}/comments`)).data).toHaveLength(1);
    expect((await call(`GET pulls/${pr}/comments`, { as: 'teammate' })).data).toHaveLength(0);
    const post = (length) => call(`POST issues/${pr}/comments`, { body: { body: 'x'.repeat(length) } });
    expect([(await post(65_536)).status, (await post(65_537)).status]).toEqual([201, 422]);
    const status = { state: 'success', description: 'x'.repeat(141) };
    expect((await call(`POST statuses/${repo.head()}`, { body: status })).status).toBe(422);
  });

  test('seeded items can be paged, and their pull requests are real', async () => {
    const { repo, call } = await setUp();
    const { pulls } = repo.seed({ issues: 150, pulls: 20 });
    expect((await call('GET issues?per_page=500&page=2')).data).toHaveLength(70);
    for (const pr of pulls.slice(0, 2)) repo.merge(pr);
    expect(repo.file('seeded-152.txt')).toBe('152\n');
    expect(repo.file('seeded-153.txt')).toBeNull();
  });
});

describe('faults', () => {
  test('a write can be stored and still fail', async () => {
    const { standIn, repo, call } = await setUp();
    const issue = repo.createIssue({ title: 'Talk' });
    const post = () => call(`POST issues/${issue}/comments`, { body: { body: 'Hello' } });
    standIn.fault({ ...FAULTS.storedThen502, skip: 1 });
    expect([(await post()).status, (await post()).status, (await post()).status]).toEqual([201, 502, 201]);
    standIn.fault({ drop: true });
    await expect(post()).rejects.toThrow();
    expect(repo.comments(issue)).toHaveLength(3);
  });

  test('reads can be stale, undecided or behind the branch', async () => {
    const { standIn, repo, call } = await setUp();
    const pr = repo.openPull({ branch: 'topic', title: 'Old' });
    const read = async () => (await call(`GET pulls/${pr}`)).data;
    const { head } = await read();
    repo.edit(pr, { title: 'New' });
    standIn.fault({ stale: true });
    expect([(await read()).title, (await read()).title]).toEqual(['Old', 'New']);

    repo.delayMergeable(pr);
    expect([(await read()).mergeable, (await read()).mergeable]).toEqual([null, true]);

    const catchUp = repo.lagHead(pr);
    const pushed = repo.push('topic', { 'b.txt': 'b' });
    expect((await read()).head.sha).toBe(head.sha);
    standIn.fault({ before: catchUp });
    expect((await read()).head.sha).toBe(pushed);
  });
});

test('CI runs the command on the head, keeps its log, and runs it again on a rerun', async () => {
  const { repo, call } = await setUp();
  const ci = repo.runCi({ command: 'cat a.txt; exit 4', manual: true });
  const pr = repo.openPull({ files: { 'a.txt': 'from the head\n' } });
  const runs = async () => (await call(`GET commits/${repo.pull(pr).head}/check-runs`)).data.check_runs;
  const [{ id, status }] = await runs();
  expect(status).toBe('queued');

  await ci.release();
  expect((await call(`GET actions/jobs/${id}/logs`)).data).toMatch(/Z from the head\n.*exit code 4/);
  expect((await call(`POST actions/jobs/${id}/rerun`)).status).toBe(201);
  expect(await runs()).toMatchObject([{ status: 'queued' }]);
  await ci.release();
  expect(repo.checks(pr).map((run) => run.conclusion)).toEqual(['failure', 'failure']);
});
