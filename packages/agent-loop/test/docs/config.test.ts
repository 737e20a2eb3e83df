import { readFileSync } from 'node:fs';
import { CONFIG_KEYS, parseConfig } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';

const page = readFileSync(new URL('../../../../docs/config.md', import.meta.url), 'utf8');

test('the reference lists every key with its default and meaning', () => {
  // The formatter pads the cells.
  const table = page.replace(/ +/g, ' ').split('## Keys')[1].split('\n## ')[0];
  const rows = CONFIG_KEYS.map((key) => `| \`${key.name}\` | \`${key.default}\` | ${key.meaning} |`);
  expect(table.split('\n').filter((line) => line.startsWith('| `'))).toEqual(rows);
});

test("the reference's example is a valid block", () => {
  const example = /```markdown\n([^`]+)```/.exec(page)?.[1] ?? '';
  expect(parseConfig(example)).toMatchObject({ kind: 'read', config: { qualityGates: 'npm test' } });
});
