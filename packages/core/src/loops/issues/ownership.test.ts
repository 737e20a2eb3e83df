import { expect, test } from 'vitest';
import { ownershipOf } from './ownership.ts';

/** The issue as a second runner sees it: claimed by `first`, with one record from before a park. */
function claimedAfterPark(recordedBy) {
  const launch = { role: 'executor', period: '0-0', at: 0, expires: 500 };
  return {
    desk: { runner: { id: 'b', clone: 'second' }, defaultBranch: 'main' },
    subject: { number: 1 },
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
