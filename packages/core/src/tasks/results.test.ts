import { expect, test } from 'vitest';
import { parseResult, readResult } from './results.ts';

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

const part = (...dependsOn) => ({ title: 'A', body: 'B', dependsOn });

test.each([
  ['is empty', [], {}, 'issues'],
  ['has eleven parts', Array(11).fill(part()), {}, 'issues'],
  ['names no part', [part(), part(2)], {}, 'dependsOn names 2'],
  ['has a cycle', [part(1), part(0)], {}, 'cycle'],
  ['has a part that waits for itself', [part(0)], {}, 'cycle'],
  ['is too long to post', [{ title: 'A', body: 'B'.repeat(30_000) }], {}, 'shorten'],
  ['is of a part', [part()], { isPart: true }, 'cannot be split again'],
])('a split that %s is refused', (_, issues, brief, problem) => {
  const result = readResult({ task: 'implement', ...brief }, { outcome: 'split', summary: 'Large.', issues });
  expect(result.problem).toContain(problem);
});
