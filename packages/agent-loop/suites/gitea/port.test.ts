// What is particular to Gitea, beyond the contract.
import { randomUUID } from 'node:crypto';
import { withMarker } from '@agent-loop/core/internal';
import { expect } from 'vitest';
import { call, ensureUser, SCOPES } from './support/accounts.ts';
import { eventually } from './support/repo.ts';
import { StageClock } from './support/stage-clock.ts';
import { ISSUE } from './support/story.ts';
import { test } from './support/world.ts';

const marked = (id: string): string => withMarker('[executor] Done.', { id, kind: 'reply' });

test('in an organisation a team that writes is trusted, and one that reads or that we cannot look into is not', async ({
  createWorld,
}) => {
  const owner = `org-${randomUUID().slice(0, 8)}`;
  await Promise.all(['operator', 'writer', 'reader'].map(ensureUser));
  await call('POST', 'admin/users/operator/orgs', { username: owner });
  const { repo, forge, connect } = await createWorld({ owner });
  async function addTeam(login: string, level: string): Promise<void> {
    const units_map = { 'repo.code': level, 'repo.issues': level, 'repo.pulls': level };
    const { id } = await call('POST', `orgs/${owner}/teams`, {
      name: level,
      includes_all_repositories: true,
      units_map,
    });
    await call('PUT', `teams/${id}/members/${login}`);
    await call('POST', `repos/${repo.name}/issues`, ISSUE, login);
  }
  const standing = async (port) =>
    (await port.openIssues()).map(({ author }) => [author.association, author.canWrite]);

  await addTeam('writer', 'write');
  expect(await standing(forge)).toEqual([['COLLABORATOR', true]]);
  await addTeam('reader', 'read');
  expect(await standing(forge)).toEqual([
    ['NONE', null],
    ['NONE', null],
  ]);
  const seeing = await connect('operator', [...SCOPES, 'read:organization']);
  expect(await standing(seeing)).toEqual([
    ['COLLABORATOR', true],
    ['NONE', false],
  ]);

  await call('POST', `orgs/${owner}/labels`, { name: 'shared', color: '#ffffff' });
  await forge.apply({ type: 'add-label', number: 1, label: 'shared' });
  expect([await repo.labels(1), await forge.labels()]).toEqual([['shared'], []]);
});

test("a reply never sends the operator's unsent review, and a lost answer posts nothing twice", async ({
  createWorld,
}) => {
  const { repo, forge, front } = await createWorld();
  const number = await repo.openPull();
  const place = { path: 'change-1.txt', line: 1 };
  const thread = await repo.inlineComment(number, { ...place, body: 'Why?', as: 'teammate' });
  const end = front.intercept(async ({ method }, forward) => {
    const answer = await forward();
    return method === 'POST' ? null : answer;
  });
  await forge.apply({ type: 'reply', number, thread, body: marked('one') });
  end();

  await repo.review(number, { state: 'PENDING', comments: [{ ...place, body: 'Not ready to say' }] });
  for (const _ of [1, 2]) await forge.apply({ type: 'reply', number, thread, body: marked('two') });
  const { comments, inlineComments } = await forge.snapshot(number);
  expect(inlineComments.map(({ body }) => body)).toEqual(['Why?', marked('one')]);
  expect(comments.map(({ body }) => body)).toEqual([marked('two')]);
});

test('a push is never taken for a conflict, nor a conflict for mergeable', async ({ createWorld }) => {
  const { repo, forge } = await createWorld();
  const number = await repo.openPull();
  async function verdict(): Promise<boolean> {
    let mergeable = null;
    while (mergeable === null) mergeable = (await forge.snapshot(number)).mergeable;
    return mergeable;
  }
  await repo.push('main', { 'other.txt': 'Other\n' });
  await repo.push('change-1', { 'more.txt': 'More\n' });
  expect(await verdict()).toBe(true);
  await repo.push('main', { 'more.txt': 'More\n' });
  expect(await verdict()).toBe(true);
  await repo.push('main', { 'change-1.txt': 'Something else\n' });
  expect(await verdict()).toBe(false);
  await repo.edit(number, { draft: true });
  expect(await forge.snapshot(number)).toMatchObject({ mergeable: null, pull: { isDraft: true } });
});

test('a job of Actions is a check, and a rule that the token may not read is taken at its strictest', async ({
  createWorld,
}) => {
  const workflow =
    'name: CI\non: pull_request\njobs:\n  test:\n    runs-on: none\n    steps: [{ run: "true" }]\n';
  const { repo, forge, connect } = await createWorld({ files: { '.gitea/workflows/ci.yml': workflow } });
  const number = await repo.openPull();
  await repo.protect('main', { requiredChecks: ['test', 'lint'], requiredApprovals: 1 });
  await repo.admit('teammate');
  await eventually(async () => (await forge.checks((await repo.pull(number)).head)).length > 0);

  const snapshot = await forge.snapshot(number);
  const requiredChecks = ['CI / test (pull_request)', '* / lint (*)'];
  expect(snapshot).toMatchObject({
    hasWorkflows: true,
    checks: [{ workflow: 'CI', name: 'test', event: 'pull_request', state: 'pending' }],
    branchRules: { requiredChecks, requiredApprovals: 1, mustBeUpToDate: false, isPartial: false },
  });
  expect(await forge.checkLog(snapshot.checks[0])).toBeNull();
  expect(await (await connect('teammate')).snapshot(number)).toMatchObject({
    behindBy: 0,
    branchRules: { requiredChecks, mustBeUpToDate: true, isPartial: true },
  });
});

test('an unknown label filters out everything, and a refused write says why', async ({ createWorld }) => {
  const { repo, forge, connect } = await createWorld();
  await repo.close(await repo.createIssue(ISSUE));
  expect(await forge.closedIssuesLabelled('unknown')).toEqual([]);

  await repo.admit('stranger');
  await repo.api('PUT', 'issues/1/lock', {});
  const comment = { type: 'comment', number: 1, body: 'Hello' } as const;
  await expect((await connect('stranger')).apply(comment)).rejects.toMatchObject({
    scope: 'item',
    words: expect.stringContaining('locked'),
  });
  // With this scope the server does not say which others the token has.
  const hiding = await connect('operator', [
    'read:notification',
    'read:repository',
    'write:issue',
    'read:user',
  ]);
  await expect(hiding.apply(comment)).rejects.toThrow('lacks the scope write:repository');
  await repo.api('PATCH', '', { archived: true });
  await expect(forge.apply(comment)).rejects.toMatchObject({
    failure: 'credentials',
    remedy: 'unarchive the repository',
  });
  expect(await repo.comments(1)).toEqual([]);
});

test('a new issue and a review are stored once, and the other optional writes can be repeated', async ({
  createWorld,
}) => {
  const { repo, forge } = await createWorld();
  const first = await repo.createIssue({ ...ISSUE, milestone: 'One' });
  const issue = { title: 'A part', body: marked('part'), labels: ['new'], milestone: 'One' };
  const number = await forge.createIssue(issue);
  for (const _ of [1, 2]) await forge.linkIssue(number, { parent: first, blockedBy: [first] });
  expect(await forge.openBlockers(number)).toEqual([first]);
  for (const closed of [first, number]) await repo.close(closed);
  expect(await forge.createIssue(issue)).toBe(number);
  expect((await forge.issue(number)).issue).toMatchObject({ labels: ['new'], milestone: 'One' });

  const pull = await repo.openPull();
  await forge.editPull(pull, { body: 'Said anew' });
  await repo.admit('teammate');
  for (const _ of [1, 2]) await forge.requestReview(pull, 'teammate');
  expect(await repo.pull(pull)).toMatchObject({
    title: 'A change',
    body: 'Said anew',
    requested_reviewers: [{ login: 'teammate' }],
  });
  expect(await forge.pullDiff(pull)).toContain('+A change');

  const comments = [{ path: `change-${pull}.txt`, line: 1, body: 'Here' }];
  const review = { commit: (await repo.pull(pull)).head, body: marked('review'), comments };
  for (const _ of [1, 2]) await forge.postReview(pull, review);
  expect(await forge.snapshot(pull)).toMatchObject({
    reviews: [{ body: review.body }],
    inlineComments: comments,
  });
  const id = await repo.comment(pull, 'First');
  expect(await forge.wasEdited(id)).toBe(false);
  await new StageClock().advance(1000);
  await repo.editComment(id, 'Second');
  expect(await forge.wasEdited(id)).toBe(true);
});

test('a merged pull request keeps its head when its branch moves on', async ({ createWorld }) => {
  const { repo, forge } = await createWorld();
  const number = await repo.openPull();
  const { head } = await repo.pull(number);
  await repo.merge(number);
  const branchHead = await repo.push('change-1', { 'later.txt': 'Later\n' });
  expect(await forge.snapshot(number)).toMatchObject({ pull: { state: 'merged', head }, branchHead });
});
