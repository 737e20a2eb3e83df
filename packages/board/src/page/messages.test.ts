import { expect, test } from 'vitest';
import { messageOf } from './messages.ts';

test.each([
  [
    {
      state: 'ready',
      message: 'ready to merge',
      proof: 'proof: 2 shown, 1 kept',
      beforeMerge: ['Print one', 'the gates pass'],
      baseTested: 'the gates pass',
    },
    'Proof: 2 shown, 1 kept. 1 note to read before you merge.',
  ],
  [
    { state: 'ready', message: 'ready to merge', behind: 2 },
    'Ready to merge. It is 2 commits behind its base.',
  ],
  [{ state: 'waiting', turn: 'wait', message: 'e2e is still running' }, 'It waits: e2e is still running.'],
  [{ state: 'stuck', turn: 'operator', message: 'e2e failed' }, 'No agent can go on: e2e failed.'],
  [{ state: 'working', turn: 'reviewer', message: 'review' }, 'The reviewer is reviewing it.'],
  [
    { state: 'parked', message: 'it needs a key. To resume: remove the `is-blocked` label from #5.' },
    'It needs a key.',
  ],
])('a card of %j', (item, message) => {
  expect(messageOf(item)).toBe(message);
});
