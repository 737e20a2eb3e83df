import { withMarker } from '@agent-loop/core/internal';
import { describe, expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

const marked = (id) => withMarker('[executor] Done', { id, kind: 'summary', answers: ['inline:1'] });
const comment = (number, id = 'a') => ({ type: 'comment', number, body: marked(id) });

test('one 401 among good answers is tried again, also for a post', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.createIssue({ title: 'One' });
  for (const method of ['GET', 'POST']) standIn.fault({ method, status: 401 });
  await forge.apply(comment(number));
  expect(repo.comments(number)).toHaveLength(1);
});

describe("a refusal has GitHub's words, a remedy and a scope", () => {
  test("a locked issue is that item's", async () => {
    const { repo, forge } = await connectToStandIn();
    const number = repo.createIssue({ title: 'Heated' });
    repo.lock(number);
    expect(await forge.openIssues()).toMatchObject([{ isLocked: true }]);
    await expect(forge.apply(comment(number))).rejects.toMatchObject({
      scope: 'item',
      words: expect.stringContaining('because issue is locked'),
      remedy: 'unlock the conversation',
    });
  });

  test("an archived repository, or a token that may not write, is the whole run's", async () => {
    const { standIn, repo, forge, connect } = await connectToStandIn({ isArchived: true });
    const number = repo.createIssue({ title: 'Old' });
    await expect(forge.apply(comment(number))).rejects.toMatchObject({
      scope: 'run',
      remedy: 'unarchive the repository',
    });
    standIn.addUser('reader', { association: 'MEMBER', grants: { issues: 'read' } });
    await expect(connect('reader').apply(comment(number))).rejects.toMatchObject({
      scope: 'run',
      remedy: expect.stringContaining('issues=write'),
    });
  });
});

test('while the operator has an unsent review, a reply is a comment that says so', async () => {
  const { repo, forge, reports } = await connectToStandIn();
  const number = repo.openPull({ files: { 'a.txt': '1\n' } });
  const thread = repo.inlineComment(number, { path: 'a.txt', line: 1, body: 'Why?' });
  repo.review(number, { state: 'PENDING' });
  const reply = { ...comment(number), type: 'reply', thread };
  expect(await forge.apply(reply)).toEqual(await forge.apply(reply));
  expect(repo.comments(number).map(({ body }) => body)).toEqual([
    expect.stringMatching(
      new RegExp(`^\\[executor] Done\n.*discussion_r${thread}.*unsent review.*inline:1`, 's'),
    ),
  ]);
  expect(reports[0]).toMatchObject({ event: 'unsent-review', number });
});

test('a transferred issue is gone, and nothing is written to the other repository', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const other = standIn.createRepo({ name: 'operator/other' });
  const number = repo.createIssue({ title: 'Elsewhere' });
  expect(repo.transfer(number, other)).toBe(number);
  expect([await forge.issue(number), await forge.stateOf(number), await forge.openIssues()]).toEqual([
    null,
    null,
    [],
  ]);
  for (const effect of [
    comment(number),
    { type: 'comment', number, body: 'Plain' },
    { type: 'add-label', number, label: 'a' },
  ]) {
    await expect(forge.apply(effect)).rejects.toMatchObject({
      scope: 'item',
      remedy: expect.stringContaining('transferred'),
    });
  }
  await forge.apply({ type: 'remove-label', number, label: 'a' });
  expect(standIn.requests.filter(({ path }) => path.includes(`/${other.state.id}/`))).toEqual([]);
});

test('a renamed repository is followed, and idles on no quota', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.createIssue({ title: 'Same' });
  repo.rename('operator/gadgets');
  await forge.apply(comment(number));
  expect((await forge.issue(number)).comments).toHaveLength(1);
  standIn.requests.length = 0;
  await forge.issue(number);
  expect(standIn.requests.map(({ status }) => status)).toEqual([304, 304]);
});

test('a renamed default branch is followed', async () => {
  const { repo, forge } = await connectToStandIn();
  await forge.changes();
  repo.renameBranch('main', 'trunk');
  expect(await forge.changes()).toMatchObject({ defaultBranchMoved: true, isUnknown: false });
  expect([(await forge.repository()).defaultBranch, await forge.filesUnder('')]).toEqual([
    'trunk',
    ['README.md'],
  ]);
});

test('a post that a lagging list lacks is not sent again, and one that keeps vanishing is given up', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.createIssue({ title: 'One' });
  const { id } = await forge.apply(comment(number));
  standIn.fault({ path: `/${number}/comments`, stale: true });
  expect(await forge.apply(comment(number))).toEqual({ kind: 'done', id });

  repo.events.on('comment', (posted) => repo.deleteComment(posted.id));
  for (let count = 0; count < 3; count++) await forge.apply(comment(number, 'b'));
  await expect(forge.apply(comment(number, 'b'))).rejects.toMatchObject({
    scope: 'item',
    words: expect.stringContaining('3 times'),
  });
});

describe('write access', () => {
  test("makes a private member a member, the token's own login too, and no stranger", async () => {
    const { standIn, repo, connect } = await connectToStandIn({ isOrganization: true });
    for (const login of ['me', 'colleague'])
      standIn.addUser(login, { association: 'CONTRIBUTOR', role: 'write' });
    standIn.addUser('visitor', { association: 'CONTRIBUTOR' });
    const number = repo.createIssue({ title: 'One', as: 'me' });
    for (const as of ['colleague', 'visitor']) repo.comment(number, 'Hello', { as });
    const { issue, comments } = await connect('me').issue(number);
    expect([issue, ...comments].map(({ author }) => author.association)).toEqual([
      'MEMBER',
      'MEMBER',
      'CONTRIBUTOR',
    ]);

    standIn.fault({ path: '/collaborators', status: 403, times: Infinity });
    expect((await connect('me').openIssues())[0].author.association).toBe('MEMBER');
  });

  test('is looked up for whoever requests changes', async () => {
    const { standIn, repo, forge } = await connectToStandIn();
    standIn.addUser('reader', { association: 'MEMBER', role: 'read' });
    const number = repo.openPull();
    for (const as of ['teammate', 'reader', 'stranger'])
      repo.review(number, { state: 'CHANGES_REQUESTED', as });
    expect((await forge.snapshot(number)).reviews.map(({ author }) => author.canWrite)).toEqual([
      true,
      false,
      false,
    ]);
  });
});

test('an issue has its assignees and its open sub-issues', async () => {
  const { repo, forge } = await connectToStandIn();
  const parts = ['A', 'B'].map((title) => repo.createIssue({ title }));
  const parent = repo.createIssue({ title: 'Both', subIssues: parts, assignees: ['teammate'] });
  repo.close(parts[0]);
  expect((await forge.issue(parent)).issue).toMatchObject({ assignees: ['teammate'], openSubIssues: 1 });
});
