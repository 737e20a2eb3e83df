import { describe, expect, test } from 'vitest';
import { Answer, inTurn, startStub } from '../stub-server.ts';

const AT = '2026-01-01T00:00:00Z';
const repo = { full_name: 'o/r' };
const pullAt = (sha) => ({
  number: 1,
  state: 'open',
  created_at: AT,
  head: { sha, ref: 'work', repo },
  base: { ref: 'main', repo },
});
const noChecks = (sha) => ({
  [`commits/${sha}/check-runs`]: { check_runs: [] },
  [`commits/${sha}/status`]: { statuses: [] },
});
const BARE = {
  '': { default_branch: 'main' },
  'pulls/1': pullAt('a1'),
  'issues/1/comments': [],
  'pulls/1/reviews': [],
  'pulls/1/comments': [],
  ...noChecks('a1'),
};
const forgeOf = async (routes) => (await startStub({ ...BARE, ...routes })).connect();

describe('a server with only the essential endpoints and fields', () => {
  test('gives a snapshot in which the rest is unknown', async () => {
    expect(await (await forgeOf({})).snapshot(1)).toMatchObject({
      pull: { author: null, body: '', isFork: false },
      mergeable: null,
      branchHead: null,
      headArrivedAt: null,
      checks: [],
      previousChecks: [],
      hasWorkflows: false,
    });
  });

  test('degrades each auxiliary read', async () => {
    const forge = await forgeOf({
      'contents/rules': [
        { path: 'rules/deep', type: 'dir' },
        { path: 'rules/a.md', type: 'file' },
      ],
      'contents/rules/deep': [{ path: 'rules/deep/b.md', type: 'file' }],
    });
    expect(await forge.filesUnder('./rules/')).toEqual(['rules/a.md', 'rules/deep/b.md']);
    expect(await forge.openBlockers(1)).toEqual([]);
    expect(await forge.commitsBehind('a1', 'main')).toBeNull();
    expect(await forge.viewer()).toBeNull();
    await forge.changes();
    expect((await forge.changes()).isUnknown).toBe(true);
  });
});

test.each([
  ['a file', true, { 'contents/.github/workflows': [{ path: '.github/workflows/ci.yml' }] }],
  [
    'the list alone',
    true,
    { 'actions/workflows': { workflows: [{ path: '.github/workflows/ci.yml', state: 'active' }] } },
  ],
  ['a folder that may not be read', true, { 'contents/.github/workflows': new Answer(403) }],
  [
    'Dependabot alone',
    false,
    { 'actions/workflows': { workflows: [{ path: 'dynamic/dependabot', state: 'active' }] } },
  ],
])('hasWorkflows from %s is %s', async (_, expected, routes) => {
  expect(await (await forgeOf(routes)).hasWorkflows()).toBe(expected);
});

describe('a snapshot', () => {
  test('starts over when the head moves under it', async () => {
    const forge = await forgeOf({
      'pulls/1': inTurn(pullAt('a1'), pullAt('b2')),
      ...noChecks('b2'),
      'commits/a1/status': new Answer(403),
    });
    expect(await forge.snapshot(1)).toMatchObject({ pull: { head: 'b2' }, checks: [] });
  });

  test('gives up on a head that never rests', async () => {
    let pushes = 0;
    const forge = await forgeOf({ 'pulls/1': () => pullAt(`c${pushes++}`) });
    await expect(forge.snapshot(1)).rejects.toMatchObject({ failure: 'transient' });
  });

  test('drops a draft that began between two reads', async () => {
    const forge = await forgeOf({
      'pulls/1/reviews': inTurn([], [{ id: 5, state: 'PENDING' }]),
      'pulls/1/comments': [{ id: 6, created_at: AT, pull_request_review_id: 5 }],
    });
    expect(await forge.snapshot(1)).toMatchObject({ reviews: [], inlineComments: [] });
  });

  test('takes no arrival time from a push that a later one replaced', async () => {
    const activity = [
      { after: 'b2', timestamp: '2026-01-02T00:00:00Z' },
      { after: 'a1', timestamp: AT },
    ];
    expect((await (await forgeOf({ activity })).snapshot(1)).headArrivedAt).toBeNull();
  });
});

describe('checks', () => {
  const run = (id, status, conclusion = null) => ({
    id,
    name: 'CI',
    event: 'push',
    workflow_id: 1,
    check_suite_id: id,
    status,
    conclusion,
  });
  const job = (suite, conclusion) => ({
    id: suite * 10,
    name: 'test',
    status: 'completed',
    conclusion,
    app: { slug: 'github-actions' },
    check_suite: { id: suite },
  });
  async function checksOf(workflowRuns, checkRuns) {
    const runs = Array.isArray(workflowRuns) ? { workflow_runs: workflowRuns } : workflowRuns;
    const forge = await forgeOf({ 'actions/runs': runs, 'commits/a1/check-runs': { check_runs: checkRuns } });
    return (await forge.checks('a1')).map(({ workflow, name, state }) => `${workflow}/${name} ${state}`);
  }

  test('a workflow run counts while it has no job, or is between two', async () => {
    expect(await checksOf([run(1, 'queued')], [])).toEqual(['CI/CI (workflow run) pending']);
    expect(await checksOf([run(1, 'in_progress')], [job(1, 'success')])).toEqual([
      'CI/test passed',
      'CI/CI (workflow run) pending',
    ]);
  });

  test('one that failed to start fails, until a newer run replaces it', async () => {
    const failed = run(1, 'completed', 'startup_failure');
    expect(await checksOf([failed], [])).toEqual(['CI/CI (workflow run) failed']);
    expect(await checksOf([failed, run(2, 'completed', 'success')], [job(2, 'success')])).toEqual([
      'CI/test passed',
    ]);
  });

  test('a job that passed hides neither its namesake in the same run, nor a run that was cancelled', async () => {
    const twin = { ...job(1, 'success'), id: 11 };
    const failed = await checksOf([run(1, 'completed', 'failure')], [job(1, 'failure'), twin]);
    expect(failed).toContain('CI/CI (workflow run) failed');
    const running = await checksOf([run(1, 'in_progress')], [{ ...job(1, null), status: 'queued' }, twin]);
    expect(running).toContain('CI/CI (workflow run) pending');
    expect(await checksOf([run(1, 'completed', 'cancelled')], [twin])).toContain(
      'CI/CI (workflow run) failed',
    );
    const rerun = await checksOf([run(1, 'completed', 'success')], [job(1, 'failure'), twin]);
    expect(rerun).toEqual(['CI/test failed', 'CI/test passed']);
  });

  test('a cancelled job gives way to a later run of its workflow, unless that was skipped', async () => {
    const cancelled = run(1, 'completed', 'cancelled');
    const unexpanded = { ...job(1, 'cancelled'), name: 'matrix' };
    const after = (later, jobs = []) => checksOf([cancelled, later], [unexpanded, ...jobs]);
    expect(await after(run(2, 'queued'))).toEqual(['CI/CI (workflow run) pending']);
    expect(await after(run(2, 'completed', 'success'), [job(2, 'success')])).toEqual(['CI/test passed']);
    expect(await after(run(2, 'completed', 'skipped'))).toEqual(['CI/matrix failed']);
  });

  test('jobs of one name stay apart in workflows of one name, and in workflows that we may not see', async () => {
    const jobs = [job(1, 'failure'), job(2, 'success')];
    const runs = [run(1, 'completed', 'failure'), { ...run(2, 'completed', 'success'), workflow_id: 2 }];
    expect(await checksOf(runs, jobs)).toEqual(['CI/test failed', 'CI (2)/test passed']);
    expect(await checksOf(new Answer(403), jobs)).toEqual(['suite 1/test failed', 'suite 2/test passed']);
  });

  test('a conclusion that we do not know fails', async () => {
    expect(await checksOf([], [job(1, 'melted')])).toEqual(['/test failed']);
  });

  test("Actions' jobs alone are not green when GitHub says that another check is not", async () => {
    const routes = {
      'commits/a1/check-runs': new Answer(403),
      'actions/runs': { workflow_runs: [run(1, 'completed', 'success')] },
      'actions/runs/1/jobs': { jobs: [job(1, 'success')] },
    };
    expect((await (await forgeOf(routes)).snapshot(1)).checks).toHaveLength(1);
    const disputed = await forgeOf({
      ...routes,
      'pulls/1': { ...pullAt('a1'), mergeable_state: 'unstable' },
    });
    expect((await disputed.snapshot(1)).checks).toBeNull();
  });
});
