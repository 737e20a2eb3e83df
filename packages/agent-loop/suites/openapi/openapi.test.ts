import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Forge, ForgeEffect } from '@agent-loop/core/internal';
import { connectGitHub } from '@agent-loop/github';
import { createClock } from '@agent-loop/runtime';
import { type StandIn, type StandInRepo, startStandIn } from '@agent-loop/stand-in';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Exchange, OPERATIONS, operationOf, problemsIn } from './description.ts';

const exchanges: Exchange[] = [];
const cacheFolder = mkdtempSync(join(tmpdir(), 'agent-loop-openapi-'));
let standIn: StandIn;
let repo: StandInRepo;
const methodsCalled = new Set<string | symbol>();
let methods: string[];

const ISSUE = 2;
const PULL = 3;
const FORK = 4;

function createBusyRepo() {
  const files = {
    '.github/workflows/ci.yml': 'name: CI\n',
    'docs/a.md': 'a\n',
    'big.txt': 'x'.repeat(1_100_000),
  };
  repo = standIn.createRepo({ files, isOrganization: true });
  repo.createIssue({ title: 'First', labels: ['ready'], milestone: 'v1' });
  repo.createIssue({ title: 'Second', body: 'Text', blockedBy: [1] });
  repo.openPull({
    branch: 'topic/one',
    body: `Closes #${ISSUE}`,
    labels: ['ready'],
    files: { 'docs/a.md': 'b\n' },
  });
  repo.openPull({ fork: true, draft: true, as: 'outsider' });
  repo.inlineComment(PULL, { path: 'docs/a.md', line: 1, body: 'Soon outdated' });
  repo.setCheck(PULL, { conclusion: 'success' });
  repo.pushToPull(PULL, { 'docs/a.md': 'c\n' });
  for (let count = 0; count < 101; count += 1) repo.comment(PULL, `Comment ${count}`, { as: 'helper[bot]' });
  repo.review(PULL, { state: 'APPROVED', as: 'teammate' });
  repo.review(PULL, { state: 'PENDING', as: 'teammate', body: 'A draft' });
  repo.setCheck(PULL, { conclusion: 'failure', log: 'It broke', annotations: [{ message: 'Here' }] });
  repo.setCheck(PULL, { name: 'other', conclusion: 'cancelled' });
  repo.review(FORK, { state: 'CHANGES_REQUESTED', as: 'teammate' });
  repo.setCheck(PULL, { name: 'review', app: 'helper' });
  repo.setStatus(PULL, { context: 'deploy', state: 'pending' });
}

async function useEveryMethod(forge: Forge) {
  const { head, inlineComments } = repo.pull(PULL);
  await Promise.all([forge.repository(), forge.viewer(), forge.changes(), forge.now(), forge.quota()]);
  await Promise.all([
    forge.file('docs/a.md'),
    forge.file('big.txt'),
    forge.file('absent'),
    forge.filesUnder('docs'),
  ]);
  await Promise.all([
    forge.branchHead('topic/one'),
    forge.branchHead('absent'),
    forge.commitsBehind(head, 'main'),
  ]);
  await Promise.all([forge.hasWorkflows(), forge.labels(), forge.openMilestones(), forge.openIssues()]);
  await Promise.all([forge.issue(ISSUE), forge.issue(999), forge.stateOf(1), forge.openBlockers(ISSUE)]);
  await Promise.all([
    forge.openPulls(),
    forge.pullsFrom('topic/one'),
    forge.pull(PULL),
    forge.snapshot(FORK),
  ]);
  expect((await forge.snapshot(PULL)).comments).toHaveLength(101);
  const check = (await forge.checks(head)).find(({ state }) => state === 'failed');
  expect(await forge.checkLog(check)).toContain('It broke');

  const { bookmark } = await forge.changesSince(null);
  repo.push('another', { 'b.txt': 'b\n' });
  await forge.changesSince(bookmark);
  const { id } = await forge.apply({ type: 'comment', number: ISSUE, body: 'Hello' });
  const effects: ForgeEffect[] = [
    { type: 'edit-comment', id, body: 'Hello again' },
    { type: 'delete-comment', id },
    { type: 'reply', number: PULL, thread: inlineComments[0].id, body: 'Done' },
    { type: 'create-label', label: 'needs work', color: 'ff0000', description: 'Red' },
    { type: 'create-label', label: 'needs work', color: 'ff0000', description: 'Red' },
    { type: 'add-label', number: ISSUE, label: 'needs work' },
    { type: 'remove-label', number: ISSUE, label: 'needs work' },
    { type: 'remove-label', number: ISSUE, label: 'needs work' },
    { type: 'add-label', number: ISSUE, label: 'ready' },
    { type: 'open-pull', branch: 'another', base: 'main', title: 'Another', body: 'Text' },
    { type: 'open-pull', branch: 'another', base: 'main', title: 'Another', body: 'Text' },
    { type: 'rerun-check', check },
    { type: 'set-status', commit: head, context: 'local', state: 'success', description: 'x'.repeat(200) },
    { type: 'merge', number: PULL, head, method: 'squash' },
    { type: 'delete-branch', branch: 'topic/one' },
    { type: 'delete-branch', branch: 'topic/one' },
  ];
  const staleMerge = await forge.apply({ type: 'merge', number: PULL, head: repo.head(), method: 'merge' });
  expect(staleMerge.kind).toBe('declined');
  for (const effect of effects)
    expect(await forge.apply(effect), effect.type).toMatchObject({ kind: 'done' });
  expect(await forge.closedIssuesLabelled('ready')).toMatchObject([{ number: ISSUE }]);
  await Promise.all([forge.recentlyClosedPulls(), forge.changes(), forge.snapshot(PULL)]);
}

async function useOptionalMethods(forge: Forge) {
  const { head, comments, inlineComments } = repo.pull(PULL);
  const check = (await forge.checks(head)).find(({ state }) => state === 'failed');
  await Promise.all([
    forge.name,
    forge.hasNews(),
    forge.tokenGaps(),
    forge.canWrite('teammate'),
    forge.checkFailure(check),
  ]);
  await Promise.all([
    forge.pullDiff(PULL),
    forge.wasEdited(comments[0].id),
    forge.attachment(repo.attach(Buffer.from('a')), 1),
  ]);
  await forge.editPull(PULL, { title: 'Better', body: `Closes #${ISSUE}` });
  await forge.requestReview(PULL, 'teammate');
  await forge.resolveThread(PULL, inlineComments[0].id);
  await forge.postReview(PULL, {
    commit: head,
    body: 'A review',
    comments: [{ path: 'docs/a.md', line: 1, body: 'Here' }],
  });
  const part = await forge.createIssue({ title: 'Part', body: 'Text', labels: ['part'], milestone: 'v1' });
  await forge.linkIssue(part, { parent: 1, blockedBy: [ISSUE] });
  const rules = { requiredChecks: ['test'], mustBeUpToDate: true, requiredApprovals: 2, mustBeSigned: true };
  for (const kind of ['classic', 'ruleset'] as const) {
    repo.protect('main', { kind, ...rules });
    await Promise.all([forge.snapshot(PULL), forge.isProtected('main')]);
  }
  repo.state.protections.clear();
  const { pulls } = repo.seed({ pulls: 20 });
  await Promise.all([forge.openPulls(), forge.openIssues()]);
  await Promise.all([forge.snapshot(pulls[0]), forge.snapshot(PULL)]);
}

/** The routes that the stand-in serves for other clients. */
async function useOtherRoutes() {
  const headers = { authorization: `token ${standIn.tokenOf()}` };
  const send = (method, path, body) =>
    fetch(`${standIn.url}/repos/${repo.name}/${path}`, { method, headers, body: JSON.stringify(body) });
  const { head, comments, inlineComments } = repo.pull(PULL);
  const job = repo.setCheck(FORK, { conclusion: 'failure' });
  const run = (await (await send('GET', `actions/jobs/${job}`)).json()).run_id;
  const reads = `contents/docs branches branches/main commits commits/${head} commits/${head}/statuses labels/ready
    issues/${ISSUE}/labels issues/comments/${comments[0].id} pulls/${PULL}/files pulls/${PULL}/commits
    pulls/comments/${inlineComments[0].id} check-runs/${job} actions/workflows actions/runs/${run}/jobs issues/1/sub_issues`;
  for (const path of reads.split(/\s+/)) await send('GET', path);
  await fetch(`${standIn.url}/rate_limit`, { headers });
  await send('POST', `actions/runs/${run}/rerun`);
  await send(
    'POST',
    `actions/jobs/${repo.setCheck(FORK, { workflow: 'Lone', conclusion: 'failure' })}/rerun`,
  );
  await send('POST', 'git/refs', { ref: 'refs/heads/made', sha: head });
  await send('POST', 'issues', { title: 'Third' });
  await send('PATCH', 'issues/1', { state: 'closed', state_reason: 'not_planned' });
  await send('POST', `pulls/${PULL}/comments`, { body: 'Here', path: 'docs/a.md', line: 1, commit_id: head });
  await send('POST', `pulls/${FORK}/reviews`, { body: 'A draft' });
}

beforeAll(async () => {
  standIn = await startStandIn();
  standIn.fault({
    path: /^\/(?!log-downloads|graphql|user-attachments|attachment-storage)/,
    times: Infinity,
    after: (request, reply) => exchanges.push({ request, reply }),
  });
  createBusyRepo();
  const forge = connectGitHub({
    repo: repo.name,
    token: standIn.tokenOf(),
    apiUrl: standIn.url,
    cacheFolder,
    clock: createClock(new AbortController().signal),
    reporter: { report: () => {} },
  });
  methods = Object.keys(forge);
  const watched = new Proxy(forge, { get: (target, name) => methodsCalled.add(name) && target[name] });
  await useOptionalMethods(watched);
  await useEveryMethod(watched);
  await useOtherRoutes();
});

afterAll(async () => {
  await standIn.close();
  rmSync(cacheFolder, { recursive: true });
});

test('every method of the port was called, and every operation succeeded once', () => {
  expect(methods.filter((method) => !methodsCalled.has(method))).toEqual([]);
  const seen = new Set(
    exchanges.filter(({ reply }) => reply.status < 304).map(({ request }) => operationOf(request)),
  );
  expect(
    OPERATIONS.filter((operation) => !seen.has(operation)).map(({ operationId }) => operationId),
  ).toEqual([]);
});

test("every request and reply fits GitHub's description", () => {
  expect(exchanges.flatMap(problemsIn)).toEqual([]);
});

describe('the check fails', () => {
  const replaceInReply = (from, to) => (exchange) => {
    exchange.reply.text = exchange.reply.text.replace(from, to);
  };
  test.each([
    [
      'an unknown path',
      'pulls/get',
      ({ request }) => Object.assign(request, { path: '/nope' }),
      'no such operation',
    ],
    [
      'an unknown parameter',
      'pulls/get',
      ({ request }) => Object.assign(request, { url: `${request.path}?a=1` }),
      'unknown parameter a',
    ],
    [
      'a wrong parameter',
      'pulls/list',
      ({ request }) => Object.assign(request, { url: `${request.path}?state=merged` }),
      'allowed values',
    ],
    [
      'a misspelt field',
      'pulls/merge',
      ({ request }) => Object.assign(request.body, { shaa: '' }),
      'unknown field shaa',
    ],
    [
      'a wrong value',
      'repos/create-commit-status',
      ({ request }) => Object.assign(request.body, { state: 'ok' }),
      'body/state',
    ],
    ['a missing field', 'pulls/get', replaceInReply('"mergeable"', '"other"'), "property 'mergeable'"],
    [
      'a wrong type behind a nullable',
      'issues/get',
      replaceInReply('"login":"operator"', '"login":7'),
      'user/login',
    ],
    [
      'an undocumented status',
      'pulls/get',
      ({ reply }) => Object.assign(reply, { status: 418 }),
      'undocumented status',
    ],
  ])('on %s', (_, id, spoil, problem) => {
    const good = exchanges.find(
      ({ request, reply }) =>
        operationOf(request)?.operationId === id && reply.status < 300 && !reply.text.startsWith('diff'),
    );
    const spoilt = structuredClone(good);
    spoil(spoilt);
    expect(problemsIn(spoilt).join()).toContain(problem);
  });
});
