import { FAULTS } from '@agent-loop/sandbox';
import { expect, test } from 'vitest';
import { connectToSandbox } from './connect.ts';

const MINUTE = 60_000;

test('three roles watch 10 idle pull requests for an hour on no quota, and under 100 requests a minute', async () => {
  const { sandbox, repo, connect } = await connectToSandbox();
  const { pulls } = repo.seed({ pulls: 10 });
  const roles = [connect(), connect(), connect()];
  const sweep = (forge) =>
    Promise.all([forge.file('AGENTS.md'), ...pulls.map((number) => forge.snapshot(number))]);
  for (const forge of roles) await Promise.all([forge.changes(), sweep(forge)]);

  sandbox.requests.length = 0;
  for (let minute = 1; minute <= 60; minute++) {
    sandbox.clock.advance(MINUTE);
    for (const forge of roles) {
      expect((await forge.changes()).numbers).toEqual([]);
      if (minute % 30 === 0) await sweep(forge);
    }
  }
  expect(sandbox.requests.filter(({ status }) => status !== 304)).toEqual([]);
  expect(sandbox.requests.length / 60).toBeLessThan(100);
});

test('at the reserve every role pauses until the reset, and says so once', async () => {
  const { sandbox, forge, connect, reports } = await connectToSandbox();
  sandbox.setQuota('operator', 1002, 30 * MINUTE);
  await forge.labels();
  await forge.openIssues();
  expect(forge.quota()).toMatchObject({ limit: 5000, remaining: 1000 });

  const other = connect();
  const errors = await Promise.all(
    [forge.openPulls(), forge.labels(), other.openPulls()].map((read) => read.catch((error) => error)),
  );
  expect(errors).toMatchObject(
    Array(3).fill({ failure: 'transient', retryAt: expect.closeTo(forge.quota().resetsAt, -3) }),
  );
  expect(sandbox.requests).toHaveLength(2);
  expect(reports.map(({ event }) => event)).toEqual(['rate-limit', 'rate-limit']);

  sandbox.clock.advance(31 * MINUTE);
  expect(await other.openPulls()).toEqual([]);
});

test('a 403 with limit headers is waited out, also by a write; one without is reported', async () => {
  const { sandbox, repo, forge } = await connectToSandbox();
  const number = repo.createIssue({ title: 'Limits' });
  sandbox.fault(FAULTS.secondaryLimit);
  await forge.apply({ type: 'comment', number, body: 'Hello' });
  expect(repo.comments(number)).toHaveLength(1);
  expect(sandbox.requests[1].at - sandbox.requests[0].at).toBeGreaterThanOrEqual(MINUTE);

  sandbox.fault({ status: 403, body: { message: 'Resource not accessible by integration' } });
  await expect(forge.labels()).rejects.toMatchObject({
    failure: 'refused',
    message: expect.stringContaining('use a token'),
  });
  expect(sandbox.requests).toHaveLength(3);
});
