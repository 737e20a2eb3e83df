import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addEntries, removeEntries } from './entries.ts';
import { parseSettings } from './jsonc.ts';

const entries = { rules: { allow: ['ours'] }, level: 1 };

test('keeps comments where they were, and the values that the user has', () => {
  const text =
    '{\n\t// mine\n\t"level": 5,\n\t"rules": {\n\t\t"allow": [\n\t\t\t"a" // why a\n\t\t]\n\t}\n}\n';
  const edited = addEntries(text, entries);
  expect(edited).toBe(text.replace('"a" // why a', '"a", // why a\n\t\t\t"ours"'));
  expect(removeEntries(edited, entries, {})).toBe(text);
});

test('keeps a byte order mark, CRLF and trailing commas', () => {
  expect(addEntries('\uFEFF{\r\n  "a": 1,\r\n}\r\n', { b: 2 })).toBe(
    '\uFEFF{\r\n  "a": 1,\r\n  "b": 2,\r\n}\r\n',
  );
});

test.each([
  '',
  ' \n',
  '\uFEFF',
  '// nothing yet',
  '{}',
  '{"rules":{"allow":[/* none */]}}',
  '{"rules":1,"rules":{}}',
])('fills %j', (text) => {
  expect(parseSettings(addEntries(text, entries))).toEqual(entries);
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'line 3 is not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{"rules": null}', 'rules is not an object'],
  ['{"rules": {"allow": "all"}}', 'rules.allow is not a list'],
  [`{"a": "${'x'.repeat(1_000_000)}"}`, 'limit of 1 MB'],
])('refuses what it cannot edit: %#', (text, cause) => {
  expect(() => addEntries(text, entries)).toThrow(cause);
});

test('adding is idempotent, and removing takes out our items alone', () => {
  const items = fc.uniqueArray(fc.constantFrom('a', 'b', 'c, d', '// e', ']'));
  const separator = fc.constantFrom(',', ', ', ',\n', ' /* , */ ,', ', // note\n', ' // a, b\r\n,');
  const holds = fc.property(items, items, separator, (theirs, ours, between) => {
    const text = `{"list": [${theirs.map((item) => JSON.stringify(item)).join(between)}]}`;
    const added = addEntries(text, { list: ours });
    expect(parseSettings(added)).toEqual({ list: [...new Set([...theirs, ...ours])] });
    expect(addEntries(added, { list: ours })).toBe(added);
    expect(parseSettings(removeEntries(added, { list: ours }, {}))).toEqual({
      list: theirs.filter((item) => !ours.includes(item)),
    });
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
