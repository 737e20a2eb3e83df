import { expect, test } from 'vitest';
import { parsePrefix } from './prefix.ts';
import { classifyUnmarked, gateQuote, namedCommit } from './unmarked.ts';

const kindOf = (text) => classifyUnmarked(parsePrefix(`[reviewer] ${text}`));

test.each([
  'LGTM',
  '_LGTM_ 🎉',
  'LGTM. Will merge cleanly.',
  'LGTM — abc1234 against #3, CI none, gate passed. If the list is empty it returns 0.',
  'LGTM — abc1234 against #3, CI green (local-ci). Covers the case that was not tested.',
  'LGTM — abc1234 honours Retry-After',
  'LGTM — abc1234 uses `a?.b` as in https://example.invalid/guide?page=2',
  'LGTM — recheck of abc1234: after the fix all three pass',
  'LGTM — abc1234 against #3, CI green. Once-per-head logic is tested.',
  'LGTM\nBefore you merge: names — please add one; expect a greeting',
  'LGTM\n\nBefore you merge: check it once by hand',
])('%j approves', (text) => expect(kindOf(text)).toBe('approve'));

test.each([
  'LGTM?',
  'LGTM??',
  'LGTM (right?)',
  'LGTM if CI passes',
  'LGTM - after you rebase',
  'LGTM -- pending a test',
  'LGTM — abc1234, needs a test',
  'LGTM — abc1234. Once CI is green, merge.',
  'LGTM — abc1234. Do not merge yet.',
  'LGTM — abc1234 against #3, CI green. However, it leaks.',
  'LGTM as soon as the typo is gone',
  'LGTM with one nit',
  'LGTM w/ nits',
  'LGTM minus the typo',
  'LGTM barring the leak',
  'LGTM overall. Two things to fix before merging:\n1. It leaks.',
  'LGTM — abc1234. Nice work. Please add a test first.',
  'LGTM — abc1234, CI green. All covered.\n\nThe leak must be fixed.',
  'LGTM withheld: it leaks',
  'LGTM withdrawn',
  '~~LGTM~~',
  '`LGTM` was premature',
  'Not LGTM',
  '> LGTM',
  '```\nLGTM\n```',
  'Questionable',
])('%j is findings', (text) => expect(kindOf(text)).toBe('findings'));

test.each([
  ['12 passed 0 failed', false],
  ['test result: ok. 4 passed; 0 failed', false],
  ['ℹ fail 0', false],
  ['Found 0 errors.', false],
  ['no tests failed', false],
  ['10 failed', true],
  ['passed 0 failed 3', true],
  ['AssertionError: 1 != 2', true],
  ['sh: npm: not found', true],
  ['exit code 2', true],
  ['Killed', true],
])('a gate line %j reports a failure: %s', (line, isFailure) => {
  expect(gateQuote(`LGTM\nGate on abc1234: ${line}`)).toEqual({
    commit: 'abc1234',
    reportsFailure: isFailure,
  });
});

test.each([
  ['LGTM — see https://example.invalid/actions/runs/1234567890', null],
  ['LGTM ([run](https://example.invalid/runs/1234567890)) at ABC1234', 'abc1234'],
  ['LGTM — https://example.invalid/pull/3/commits/abc1234', 'abc1234'],
  ['LGTM\nGate on abc1234: ok', 'abc1234'],
  ['LGTM\nIt reverts abc1234.', null],
])('%j names %s', (text, commit) => expect(namedCommit(text)).toBe(commit));
