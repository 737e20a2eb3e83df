import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';

test('explain answers for any issue: queued, held back, closed, or with a pull request', async () => {
  const { repo, cli } = await createWorld();
  repo.createIssue({ title: 'Queued' });
  repo.createIssue({ title: 'Held', body: 'Depends on #1' });
  repo.createIssue({ title: 'Closed' });
  repo.close(3);
  repo.createIssue({ title: 'Taken' });
  repo.openPull({ body: 'Closes #4' });
  const explain = async (number) => JSON.parse((await cli(['explain', `${number}`, '--json'])).stdout);
  const reasons = (owner, message) => [{ code: 'no-pull-request', owner, message }];

  expect((await explain(1)).reasons).toEqual(reasons('executor', 'it is in the queue of `agent-loop run`'));
  expect((await explain(2)).reasons).toEqual(reasons('wait', 'held back: waits for #1'));
  expect((await explain(3)).reasons).toEqual(reasons('operator', 'it is closed'));
  expect(await explain(4)).toMatchObject({ number: 5, head: repo.pull(5).head });
  expect(await cli(['explain', '99'])).toMatchObject({ exitCode: 2, stdout: '' });
});
