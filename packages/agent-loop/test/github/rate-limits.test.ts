import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

const MINUTE = 60_000;

test('three roles watch 10 idle pull requests for an hour on no quota, and under 100 requests a minute', async () => {
  const { standIn, repo, connect } = await connectToStandIn();
  const { pulls } = repo.seed({ pulls: 10 });
  const roles = [connect(), connect(), connect()];
  const sweep = (forge) =>
    Promise.all([forge.file('AGENTS.md'), ...pulls.map((number) => forge.snapshot(number))]);
  for (const forge of roles) await Promise.all([forge.changes(), sweep(forge)]);

  standIn.requests.length = 0;
  for (let minute = 1; minute <= 60; minute++) {
    standIn.clock.advance(MINUTE);
    for (const forge of roles) {
      expect((await forge.changes()).numbers).toEqual([]);
      if (minute % 30 === 0) await sweep(forge);
    }
  }
  expect(standIn.requests.filter(({ status }) => status !== 304)).toEqual([]);
  expect(standIn.requests.length / 60).toBeLessThan(100);
});

test('at the reserve every role pauses until the reset, and says so once', async () => {
  const { standIn, forge, connect, reports } = await connectToStandIn();
  standIn.setQuota('operator', 1002, 30 * MINUTE);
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
  expect(standIn.requests).toHaveLength(2);
  expect(reports.map(({ event }) => event)).toEqual(['rate-limit', 'rate-limit']);

  standIn.clock.advance(31 * MINUTE);
  expect(await other.openPulls()).toEqual([]);
});

test('a 403 with limit headers is waited out, also by a write; one without is reported', async () => {
  const { standIn, repo, forge } = await connectToStandIn();
  const number = repo.createIssue({ title: 'Limits' });
  standIn.fault(FAULTS.secondaryLimit);
  await forge.apply({ type: 'comment', number, body: 'Hello' });
  expect(repo.comments(number)).toHaveLength(1);
  expect(standIn.requests[1].at - standIn.requests[0].at).toBeGreaterThanOrEqual(MINUTE);

  standIn.fault({ status: 403, body: { message: 'Resource not accessible by integration' } });
  await expect(forge.labels()).rejects.toMatchObject({
    failure: 'refused',
    message: expect.stringContaining('use a token'),
  });
  expect(standIn.requests).toHaveLength(3);
});
