import { expect, test } from 'vitest';
import { ownershipOf, recordsToShow } from './ownership.ts';

/** The issue as a second runner sees it: claimed by `first`, with one record from before a park. */
function claimedAfterPark(recordedBy) {
  const launch = { role: 'executor', period: '0-0', at: 0, expires: 500 };
  return {
    run: { runner: { id: 'b', clone: 'second' }, defaultBranch: 'main' },
    ref: { number: 1 },
    logs: [{ runner: 'a', clone: recordedBy, launches: [launch] }],
    launches: [],
    claims: [{ id: 9, clone: 'first', login: 'operator', createdAt: 90 }],
    now: 100,
  };
}

test("a claim expires with its own runner's record, from whatever period", () => {
  expect(ownershipOf(claimedAfterPark('first'))).toEqual({ kind: 'theirs', until: 500 });
  expect(ownershipOf({ ...claimedAfterPark('first'), now: 500 })).toEqual({ kind: 'ours' });
});

test("another runner's old record puts no end to a claim", () => {
  expect(ownershipOf({ ...claimedAfterPark('third'), now: 500 })).toEqual({ kind: 'theirs', until: null });
});

const SPEND = { tokens: 10 };

test.each([
  ['nothing', [], 'closed'],
  ["another runner's unused record", [{ runner: 'a', state: 'open', spend: null }], 'closed'],
  [
    "another runner's refused record",
    [{ runner: 'a', state: 'closed', spend: SPEND, wasRefused: true }],
    'closed',
  ],
  ["another runner's finished turn", [{ runner: 'a', state: 'closed', spend: SPEND }], 'withdrawn'],
  [
    'an earlier record of its own',
    [{ runner: 'b', state: 'closed', spend: SPEND, wasRefused: true }],
    'withdrawn',
  ],
])('a claim keeps a record that no other runner can take away: beside %s', (_, others, state) => {
  const own = { id: 'own', role: 'executor', task: 'implement', state: 'withdrawn' };
  const job = {
    run: { runner: { id: 'b', clone: 'second' } },
    claims: [{ id: 9, clone: 'second', login: 'operator', createdAt: 90 }],
    launches: [
      ...others.map((other) => ({ id: 'other', role: 'executor', ...other })),
      { ...own, runner: 'b', state: 'open' },
    ],
  };
  expect(recordsToShow(job, { launches: [own] })).toMatchObject([{ id: 'own', state }]);
});
