import { withMarker } from '@agent-loop/core/internal';
import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

const marked = (id) => withMarker('Text', { id, kind: 'note' });

test('an issue is made once, with its labels, milestone and links', async () => {
  const { standIn, repo, forge, connect } = await connectToStandIn();
  const parent = repo.createIssue({ title: 'Whole', milestone: 'v1' });
  repo.createIssue({ title: 'A copy', body: marked('a'), as: 'outsider' });
  const part = { title: 'Part', labels: ['ready'], milestone: 'v1' };
  standIn.fault(FAULTS.storedThen502);
  const first = await forge.createIssue({ ...part, body: marked('a') });
  const next = { ...part, body: marked('b') };
  const second = await forge.createIssue(next);
  repo.close(second);
  expect([first, second, await connect().createIssue(next)]).toEqual([3, 4, 4]);
  await forge.linkIssue(first, { parent, blockedBy: [] });
  for (const linker of [forge, connect()]) await linker.linkIssue(second, { parent, blockedBy: [first] });
  expect(repo.issue(second)).toMatchObject({
    labels: ['ready'],
    milestone: { title: 'v1' },
    blockedBy: [first],
  });
  expect(repo.issue(parent).subIssues).toEqual([first, second]);

  standIn.fault({ path: '/sub_issues', status: 404 });
  await expect(forge.linkIssue(2, { parent, blockedBy: [] })).resolves.toBeUndefined();
});

test('a review with remarks on lines is posted once, and whole or not at all', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.openPull({ files: { 'a.txt': '1\n2\n' } });
  const onLines = (...lines) => ({
    commit: repo.pull(number).head,
    body: marked(lines.join()),
    comments: lines.map((line) => ({ path: 'a.txt', line, body: 'Here' })),
  });
  standIn.fault(FAULTS.storedThen502);
  expect(await forge.postReview(number, onLines(1, 2))).toEqual(
    await forge.postReview(number, onLines(1, 2)),
  );
  expect(await forge.postReview(number, onLines(1, 3))).toMatchObject({ kind: 'declined' });
  expect(await forge.snapshot(number)).toMatchObject({
    reviews: [{ state: 'COMMENTED' }],
    inlineComments: [{ line: 1 }, { line: 2 }],
  });
});

test("a pull request's text is edited, its diff read, its review asked for, and its end timed", async () => {
  const { repo, forge } = await connectToStandIn();
  const number = repo.openPull({ title: 'Old', body: 'Kept', files: { 'a.txt': 'é\n' } });
  await forge.editPull(number, { title: 'New' });
  const [pull, diff] = await Promise.all([forge.pull(number), forge.pullDiff(number)]);
  expect([pull.title, pull.body, pull.closedAt, diff]).toEqual([
    'New',
    'Kept',
    undefined,
    expect.stringContaining('+é'),
  ]);
  await forge.requestReview(number, 'teammate');
  expect(repo.pull(number).requestedReviewers).toEqual(['teammate']);
  await expect(forge.requestReview(number, 'operator')).rejects.toMatchObject({ scope: 'item' });
  repo.merge(number);
  expect((await forge.pull(number)).closedAt).toBeCloseTo(repo.pull(number).closedAt, -4);
});

test('an edit within the same second shows, and an unreadable history is not "never edited"', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const id = repo.comment(repo.createIssue({ title: 'One' }), 'a');
  expect(await forge.wasEdited(id)).toBe(false);
  repo.editComment(id, 'b');
  expect(await forge.wasEdited(id)).toBe(true);
  standIn.fault({ path: '/graphql', status: 404 });
  expect(await forge.wasEdited(id)).toBeNull();
});

test("an attachment is fetched within its limit, and only from the forge's own place for them", async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const bytes = Buffer.from([0x89, 0x50, 0xff, 0]);
  const url = repo.attach(bytes);
  expect(await forge.attachment(url, 4)).toEqual({ bytes, mediaType: 'image/png' });
  expect([await forge.attachment(url, 3), await forge.attachment(`${url}0`, 4)]).toEqual([null, null]);

  const other = await connectToStandIn();
  standIn.requests.length = 0;
  for (const address of [
    other.repo.attach(bytes),
    `${standIn.url}/user`,
    `${url}/../../../user`,
    'no address',
  ]) {
    expect(await forge.attachment(address, 1000)).toBeNull();
  }
  expect([standIn.requests, other.standIn.requests]).toEqual([[], []]);
});
