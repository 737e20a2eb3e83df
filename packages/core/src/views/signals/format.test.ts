import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPollSignals, formatWatchSignals } from './format.ts';

const text = { id: 7, author: 'operator' };

test("prints protocol 0.2's blocks, each heading once and in order", () => {
  const signals = [
    { kind: 'MERGE_CONFLICT' },
    { kind: 'CI_FAILING', name: 'test', state: 'FAILURE', url: '' },
    { kind: 'NEW_INLINE_COMMENT', ...text, body: 'Why?', path: 'a.ts', line: null },
    { kind: 'NEW_REVIEW_SUBMISSION', ...text, body: '', state: 'APPROVED' },
    { kind: 'NEW_COMMENT', ...text, body: 'One\r\n\r\n  two\r\n' },
    { kind: 'NEW_COMMENT', ...text, body: 'Seen<!-- unseen -->' },
  ];
  expect(formatPollSignals(signals, 0).split('\n')).toEqual([
    ...['NEW_COMMENT', '---', 'author: operator', 'id: 7', '  One', '  ', '    two'],
    ...['---', 'author: operator', 'id: 7', '  Seen'],
    ...['NEW_REVIEW_SUBMISSION', '---', 'author: operator', 'id: 7', 'state: APPROVED'],
    ...['NEW_INLINE_COMMENT', '---', 'author: operator', 'id: 7', 'path: a.ts  line: ?', '  Why?'],
    ...['CI_FAILING', '---', 'check: test  state: FAILURE', '  '],
    'MERGE_CONFLICT',
  ]);
});

test('no signal is NONE with the time', () => {
  expect(formatPollSignals([], 1)).toBe('NONE 1970-01-01T00:00:00.001Z');
  expect(formatWatchSignals([], 1)).toBe('NONE 1970-01-01T00:00:00.001Z');
});

test('no text can start a line, or hide a signal that follows it', () => {
  const breaks = [...'\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029'];
  const pieces = [...breaks, 'MERGE_READY', '---', '&#10;', '\x1b[1G', '\x1b]', '\b', '<!--', '```', ' '];
  const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  const property = fc.property(hostile, (body) => {
    const signals = [
      { kind: 'NEW_INLINE_COMMENT', ...text, body, path: body, line: 1 },
      { kind: 'CI_FAILING', name: body, state: body, url: body },
      { kind: 'MERGE_CONFLICT' },
    ];
    const lines = formatPollSignals(signals, 0).split(new RegExp(`[${breaks.join('')}]`));
    expect(lines.filter((line) => !line.startsWith('  ')).map((line) => line.split(' ')[0])).toEqual([
      ...['NEW_INLINE_COMMENT', '---', 'author:', 'id:', 'path:'],
      ...['CI_FAILING', '---', 'check:', 'MERGE_CONFLICT'],
    ]);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
