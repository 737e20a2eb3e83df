import { expect, test } from 'vitest';
import { parseResult } from './results.ts';

test.each([undefined, null, ''])('a basis of %j is none', (blank) => {
  const verdicts = [{ id: 7, verdict: 'FIX', basis: blank }];
  expect(parseResult('triage', { outcome: 'triaged', verdicts })).toEqual({
    task: 'triage',
    result: { outcome: 'triaged', verdicts: [{ id: '7', verdict: 'fix' }] },
  });
});

test('an unknown basis is refused by its place', () => {
  const verdicts = [{ id: 7, verdict: 'rejected', basis: 'taste' }];
  expect(parseResult('triage', { outcome: 'triaged', verdicts })).toEqual({
    problem: expect.stringContaining('verdicts.0.basis'),
  });
});
