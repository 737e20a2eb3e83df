// A second snapshot guesses what to ask for. It must show just what a first one would.
import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import { connectToStandIn } from './connect.ts';

async function lookedAt() {
  const connection = await connectToStandIn();
  const { repo, forge } = connection;
  const [issue, other] = [repo.createIssue({ title: 'One' }), repo.createIssue({ title: 'Two' })];
  const number = repo.openPull({ body: `Closes #${issue}`, files: { 'a.txt': '1\n' } });
  repo.setCheck(number, { name: 'lint', conclusion: 'success' });
  const earlier = repo.pull(number).head;
  repo.pushToPull(number, { 'a.txt': '2\n' });
  repo.setCheck(number, { name: 'lint', conclusion: 'success' });
  await forge.snapshot(number);
  return { ...connection, issue, other, number, earlier };
}

test.each(
  Object.entries({
    'a comment and a label': ({ repo, number }) => [repo.comment(number, 'Hi'), repo.addLabel(number, 'a')],
    'a comment on the issue': ({ repo, issue }) => repo.comment(issue, 'Hi'),
    'a comment on a line': ({ repo, number }) =>
      repo.inlineComment(number, { path: 'a.txt', line: 1, body: 'Why?' }),
    'a push': ({ repo, number }) => repo.pushToPull(number, { 'b.txt': '' }),
    'a red check': ({ repo, number }) => repo.setCheck(number, { name: 'test', conclusion: 'failure' }),
    'a check of the head before': ({ repo, earlier }) =>
      repo.setCheck(earlier, { name: 'test', conclusion: 'success' }),
    'another issue in the body': ({ repo, number, other }) => repo.edit(number, { body: `Closes #${other}` }),
    'a transfer of the issue': ({ repo, standIn, issue }) =>
      repo.transfer(issue, standIn.createRepo({ name: 'acme/elsewhere' })),
    'a new rule of the base': ({ repo }) => repo.protect('main', { requiredApprovals: 1 }),
    'a merge': ({ repo, number }) => repo.merge(number),
  }),
)('after %s, a second look sees what a first one does', async (_, change) => {
  const world = await lookedAt();
  const { standIn, forge, connect, number } = world;
  const look = async (reader) => ({ ...(await reader.snapshot(number)), takenAt: 0 });
  const before = await look(connect());
  standIn.clock.advance(2000);
  change(world);
  const second = await look(forge);
  expect(second).toEqual(await look(connect()));
  expect(second).not.toEqual(before);
});

test('a pull request that has gone since the last look is null', async () => {
  const { standIn, forge, number } = await lookedAt();
  standIn.fault({ path: new RegExp(`/(issues|pulls)/${number}\\b`), status: 404, times: Infinity });
  expect(await forge.snapshot(number)).toBeNull();
});

test('a second look takes two round trips, and asks for the pull request last', async () => {
  const { standIn, forge, number } = await lookedAt();
  standIn.requests.length = 0;
  await forge.snapshot(number);
  const paths = standIn.requests.splice(0).map(({ path }) => path);
  expect(paths.findIndex((path) => path.endsWith(`/pulls/${number}`))).toBe(paths.length - 1);

  // Nothing is answered until all but the last have been asked.
  standIn.fault({ times: Infinity, before: () => until(() => standIn.requests.length >= paths.length - 1) });
  expect(await forge.snapshot(number)).toMatchObject({ previousChecks: [{ name: 'lint' }] });
});
