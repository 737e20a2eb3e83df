import { withMarker } from '@agent-loop/core/internal';
import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

const MARKED = withMarker('[executor] Done', { id: 'summary-1', kind: 'summary' });
const DOUBTS = [
  ['stored and answered 502', FAULTS.storedThen502],
  ['stored and never answered', { method: 'POST', drop: true, stored: true }],
  ['lost with a 502', { method: 'POST', status: 502 }],
];

test.each(DOUBTS)('a post that was %s ends up there once', async (_, fault) => {
  const { standIn, repo, forge } = await connectToStandIn();
  repo.push('work', { 'a.txt': '1\n' });
  async function apply(effect) {
    standIn.fault(fault);
    return (await forge.apply(effect)).id;
  }
  const number = await apply({ type: 'open-pull', branch: 'work', base: 'main', title: 'Work', body: '' });
  const thread = repo.inlineComment(number, { path: 'a.txt', line: 1, body: 'Why?' });
  const earlier = repo.comment(number, '@greptileai');
  standIn.clock.advance(60_000);
  const plain = await apply({ type: 'comment', number, body: '@greptileai' });
  const marked = await apply({ type: 'comment', number, body: MARKED });
  const reply = await apply({ type: 'reply', number, thread, body: MARKED });

  expect(repo.pulls()).toHaveLength(1);
  expect(repo.comments(number).map(({ id }) => id)).toEqual([earlier, plain, marked]);
  expect((await forge.snapshot(number)).inlineComments.map(({ id }) => id)).toEqual([thread, reply]);
});

test("a marked post is stored once, and somebody else's copy does not stand for it", async () => {
  const { repo, forge, connect } = await connectToStandIn();
  const number = repo.openPull();
  repo.comment(number, MARKED, { as: 'outsider' });
  const effect = { type: 'comment', number, body: MARKED };
  const outcomes = [
    ...(await Promise.all([forge.apply(effect), forge.apply(effect)])),
    await connect().apply(effect),
  ];
  expect(repo.comments(number).map(({ author }) => author.login)).toEqual(['outsider', 'operator']);
  expect(new Set(outcomes.map(({ id }) => id))).toEqual(new Set([repo.comments(number)[1].id]));
});

test('a post in doubt is not sent again while the thread cannot be read', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.openPull();
  standIn.fault(FAULTS.storedThen502);
  standIn.fault({ method: 'GET', path: '/comments', status: 500, times: Infinity });
  await expect(forge.apply({ type: 'comment', number, body: 'Hello' })).rejects.toMatchObject({
    failure: 'transient',
  });
  expect(repo.comments(number)).toHaveLength(1);
});

test('a write that is already in place is done', async () => {
  const { repo, forge } = await connectToStandIn();
  const number = repo.openPull({ branch: 'work' });
  repo.push('old/branch', { 'a.txt': '' });
  const [kept, deleted] = [repo.comment(number, 'a'), repo.comment(number, 'b')];
  const commit = repo.pull(number).head;
  const effects = [
    { type: 'create-label', label: 'needs/a b', color: 'fbca04', description: 'x'.repeat(200) },
    { type: 'add-label', number, label: 'needs/a b' },
    { type: 'add-label', number, label: 'kept' },
    { type: 'remove-label', number, label: 'needs/a b' },
    { type: 'edit-comment', id: kept, body: '`$(x)` é' },
    { type: 'delete-comment', id: deleted },
    { type: 'open-pull', branch: 'work', base: 'main', title: 'Again', body: '' },
    { type: 'set-status', commit, context: 'local-ci', state: 'success', description: '😀'.repeat(200) },
    { type: 'delete-branch', branch: 'old/branch' },
  ];
  for (const effect of effects.flatMap((one) => [one, one]))
    expect((await forge.apply(effect)).kind).toBe('done');
  expect(await forge.snapshot(number)).toMatchObject({
    pull: { labels: ['kept'] },
    comments: [{ body: '`$(x)` é' }],
    checks: [{ name: 'local-ci', state: 'passed' }],
  });
  expect([repo.pulls().length, repo.head('old/branch')]).toEqual([1, null]);
});

test('a merge is for one head, and is sent once', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.openPull();
  const judged = repo.pull(number).head;
  const head = repo.pushToPull(number, { 'late.txt': '' });
  expect((await forge.apply({ type: 'merge', number, head: judged, method: 'squash' })).kind).toBe(
    'declined',
  );
  standIn.fault({ method: 'PUT', status: 502, stored: true });
  expect((await forge.apply({ type: 'merge', number, head, method: 'squash' })).kind).toBe('done');
  expect(standIn.requests.filter(({ method }) => method === 'PUT')).toHaveLength(2);
  expect((await forge.apply({ type: 'merge', number, head, method: 'squash' })).kind).toBe('done');
});

test('only a job of Actions is rerun', async () => {
  const { repo, forge } = await connectToStandIn();
  const number = repo.openPull();
  repo.setCheck(number, { conclusion: 'failure' });
  repo.setStatus(number, { context: 'other', state: 'failure' });
  const [job, status] = await forge.checks(repo.pull(number).head);
  expect((await forge.apply({ type: 'rerun-check', check: status })).kind).toBe('declined');
  expect((await forge.apply({ type: 'rerun-check', check: job })).kind).toBe('done');
  expect(await forge.checks(repo.pull(number).head)).toContainEqual(
    expect.objectContaining({ name: 'test', state: 'pending' }),
  );
});
