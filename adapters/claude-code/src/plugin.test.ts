import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { marketplaceFiles } from './plugin.ts';

const root = resolve(import.meta.dirname, '../../..');
const files = marketplaceFiles('.', 'adapters/claude-code/plugin');

// To regenerate the committed files: pnpm vitest run adapters/claude-code --update
test('the committed plugin is what the shared skill text generates', async () => {
  for (const { path, content } of files) await expect(content).toMatchFileSnapshot(join(root, path));
});

test('the committed plugin holds nothing else', () => {
  const generated = files.map(({ path }) => join(root, path));
  const committed = readdirSync(join(root, 'adapters/claude-code/plugin'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(committed.filter((path) => !generated.includes(path))).toEqual([]);
});
