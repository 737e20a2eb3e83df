import { withMarker } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { seedReadyPulls } from '../overnight/idle.ts';
import { connectToStandIn } from './connect.ts';

async function crowd(count) {
  const connection = await connectToStandIn();
  const pulls = seedReadyPulls(connection, count);
  await Promise.all([connection.forge.openPulls(), connection.forge.openIssues()]);
  return { ...connection, pulls };
}

test('300 replies cost about two requests each, and none is posted twice', async () => {
  const { standIn, repo, forge, connect } = await connectToStandIn();
  const number = repo.openPull({ files: { 'a.txt': '1\n' } });
  repo.review(number, {
    comments: Array.from({ length: 300 }, () => ({ path: 'a.txt', line: 1, body: 'Why?' })),
  });
  const replies = repo.pull(number).inlineComments.map(({ id }) => ({
    type: 'reply',
    number,
    thread: id,
    body: withMarker('[executor] Because.', { id: `reply-${id}`, kind: 'reply' }),
  }));
  for (const reply of replies) await forge.apply(reply);
  expect(standIn.requests.length).toBeLessThan(2 * 300 + 10);
  for (const other of [forge, connect()])
    for (const index of [0, 150, 299]) await other.apply(replies[index]);
  expect(repo.pull(number).inlineComments).toHaveLength(600);
});

test('among many pull requests a first look costs six counted requests, and sees what a lone one sees', async () => {
  const { standIn, forge, connect, pulls } = await crowd(110);
  await forge.snapshot(pulls.at(-1));
  standIn.requests.length = 0;
  const { takenAt, ...snapshot } = await forge.snapshot(pulls[0]);
  expect(
    standIn.requests.filter(({ status, url }) => status !== 304 && !url.includes('/issues?')),
  ).toHaveLength(6);
  expect(await connect().snapshot(pulls[0])).toEqual({ ...snapshot, takenAt: expect.any(Number) });
});

test('the shared lists hide nothing that happens later', async () => {
  const { standIn, repo, forge, connect, pulls } = await crowd(110);
  await forge.snapshot(pulls[0]);
  const changes = [
    (number) => repo.addJoblessRun(number, { workflow: 'Late', conclusion: 'action_required' }),
    (number) => repo.setCheck(number, { name: 'added to an old run', conclusion: 'failure' }),
    (number) => repo.pushToPull(number, { 'b.txt': '' }),
    (number) => repo.lagHead(number) && repo.pushToPull(number, { 'c.txt': '' }),
    (number) => repo.close(number - 110),
    (number) => repo.edit(number - 110, { body: 'New' }),
  ];
  for (const [index, change] of changes.entries()) {
    standIn.clock.advance(2000);
    change(pulls[index]);
    const [shared, lone] = await Promise.all(
      [forge, connect()].map((reader) => reader.snapshot(pulls[index])),
    );
    expect({ ...shared, takenAt: 0 }).toEqual({ ...lone, takenAt: 0 });
  }
});

test('a run that turns red names its pull request within 20 seconds, however old it is', async () => {
  const { standIn, repo, forge, pulls } = await crowd(110);
  await forge.changes();
  repo.setCheck(pulls[0], { name: 'added to the oldest run', conclusion: 'failure' });
  repo.setCheck(pulls[1], { conclusion: 'timed_out' });
  standIn.clock.advance(20_000);
  expect((await forge.changes()).numbers).toEqual([pulls[0], pulls[1]]);
  expect((await forge.changes()).numbers).toEqual([]);
});

test('one free request tells whether there is a new post', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.openPull();
  await forge.changes();
  standIn.requests.length = 0;
  expect([await forge.hasNews(), standIn.requests.map(({ status }) => status)]).toEqual([false, [304]]);
  repo.comment(number, 'Hello');
  expect([await forge.hasNews(), (await forge.changes()).numbers, await forge.hasNews()]).toEqual([
    true,
    [number],
    false,
  ]);
});
