import { describe, expect, test } from 'vitest';
import type { Finding } from '../../model/finding.ts';
import { matchFindings } from './dedup.ts';
import { planFix } from './fix-plan.ts';
import { EMPTY_LEDGER, followDiff, latestEntries, recordReview, recordRulings } from './ledger.ts';
import { judge } from './triage.ts';

const BODY = 'The user can be null when the session has expired.';

function finding(change: Partial<Finding> = {}): Finding {
  const place = { path: 'a.js', startLine: 5, endLine: 6, side: 'new' } as const;
  return { id: 'f', ...place, severity: 'P1', isSecurity: false, body: BODY, suggestion: null, ...change };
}

const diffOf = (hunk: string) => `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n${hunk}`;

test.each([
  ['other words', { body: 'Null dereference: expired sessions have no user.' }, 0],
  ['too few words to tell', { body: 'Broken.' }, 0],
  ['one shared line', { startLine: 6, endLine: 9 }, 0],
  ['the next line', { startLine: 7, endLine: 7 }, null],
  ['another file', { path: 'b.js' }, null],
  ['another issue', { body: 'SQL injection through the query string parameter.' }, null],
])('sameness with %s', (_, change, match) => {
  expect(matchFindings([finding()], [finding(change)])).toEqual([match]);
});

test('lines on the old side do not move', () => {
  const old = finding({ side: 'old' });
  expect(matchFindings([old], [old], diffOf('@@ -0,0 +1,3 @@\n+a\n+b\n+c\n'))).toEqual([0]);
});

describe('a rejection', () => {
  const ruling = { verdict: 'rejected', basis: 'fact', evidence: 'a.js:4' } as const;
  const ledger = recordRulings(recordReview(EMPTY_LEDGER, [finding()]), new Map([['f', ruling]]));

  test('holds for the very same claim, however it is spaced', () => {
    const again = finding({ id: 'g', body: `${BODY.replace(' ', '\r\n')} `, severity: 'P2' });
    expect(latestEntries(recordReview(ledger, [again]))).toMatchObject([{ issue: 1, ruling }]);
  });

  test.each([
    ['a graver level', { severity: 'P0' }, ''],
    ['a security mark', { isSecurity: true }, ''],
    ['a claim that differs by one word', { body: BODY.replace('user', 'cart') }, ''],
    ['lines that have changed since', {}, diffOf('@@ -5 +5 @@\n-a\n+b\n')],
  ])('is not inherited with %s, although the finding counts as seen', (_, change, diff) => {
    expect(latestEntries(recordReview(followDiff(ledger, diff), [finding(change)]))).toMatchObject([
      { issue: 1, ruling: null },
    ]);
  });
});

describe('triage', () => {
  const rejected = (evidence: string, basis = 'fact') => ({ id: 'f', verdict: 'rejected', basis, evidence });
  const local = { canEscalate: false };

  test.each([
    [[], 'f has no verdict'],
    [
      [
        { id: 'f', verdict: 'fix' },
        { id: 'f', verdict: 'deferred' },
      ],
      'more than one verdict',
    ],
    [
      [
        { id: 'f', verdict: 'fix' },
        { id: 'g', verdict: 'fix' },
      ],
      'g is not a finding',
    ],
    [[{ id: 'f', verdict: 'rejected', evidence: 'a.js:4' }], 'without a basis'],
    [[rejected('Looks fine to me, I checked it carefully.')], 'without evidence'],
    [[rejected('looks fine', 'user')], 'without evidence'],
  ])('refuses %j', (verdicts, problem) => {
    expect(judge([finding()], verdicts, local)).toEqual({ problem: expect.stringContaining(problem) });
  });

  test.each([
    'a.js:4 returns early',
    'Lines 3-4 guard it',
    'route -> load never passes null',
    'only main() calls it',
  ])('takes "%s" as evidence', (evidence) => {
    expect(judge([finding()], [rejected(evidence)], local).rulings.get('f').verdict).toBe('rejected');
  });

  test('a grave finding goes to the operator where there is one; elsewhere an escalation is a deferral', () => {
    const grave = [finding({ isSecurity: true })];
    expect(judge(grave, [rejected('a.js:4')], { canEscalate: true }).rulings.get('f').verdict).toBe(
      'escalate',
    );
    expect(judge(grave, [{ id: 'f', verdict: 'escalate' }], local).rulings.get('f').verdict).toBe('deferred');
  });
});

test.each([
  ['a.js', ['a.js', 'b.js'], [], ['b.js'], ['a']],
  ['lint.json', ['lint.json', 'b.js'], [], ['b.js'], ['a']],
  ['x.test.js', ['a.js', 'b.js', 'x.test.js'], [], [], ['a', 'b']],
  ['x.test.js', ['a.js', 'b.js', 'x.test.js'], [{ id: 'b', files: ['x.test.js'] }], ['a.js'], ['b']],
])('a weakening in %s among %j takes its whole fix aside', (path, files, fixes, commit, deferred) => {
  const findings = [finding({ id: 'a' }), finding({ id: 'b', path: 'b.js' })];
  const plan = planFix({ findings, files, fixes, weakenings: [{ path, reason: 'it cheats' }] });
  expect([plan.commit, [...plan.rulings.keys()]]).toEqual([commit, deferred]);
});

test('a P1 of a bot that gives no score cannot be put off without the operator', () => {
  const verdictOn = (change) =>
    judge([finding(change)], [{ id: 'f', verdict: 'deferred' }], { canEscalate: true }).rulings.get('f')
      .verdict;
  expect([{}, { hasNoScore: true }, { hasNoScore: true, severity: 'P2' }].map(verdictOn)).toEqual([
    'deferred',
    'escalate',
    'deferred',
  ]);
});
