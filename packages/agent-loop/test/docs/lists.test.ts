import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../architecture/sources.ts';
import { readPage } from './pages.ts';

function foldersIn(path: string): string[] {
  const entries = readdirSync(join(ROOT, path), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

function packagesIn(path: string): string[] {
  return foldersIn(path).filter((name) => existsSync(join(ROOT, path, name, 'package.json')));
}

function unnamed(names: string[], page: string): string[] {
  const { text } = readPage(page);
  return names.filter((name) => !new RegExp(`(?:\`|agent-loop-|[{,])${name}[\`,}]`).test(text));
}

test.each([
  ['tarball', 'docs/install.md', [...packagesIn('packages'), ...packagesIn('adapters')]],
  ['package', 'docs/architecture.md', packagesIn('packages')],
  ['folder of core', 'docs/architecture.md', foldersIn('packages/core/src')],
  ['suite', 'docs/testing.md', foldersIn('packages/agent-loop/suites')],
])('every %s is named in %s', (_kind, page, names) => {
  expect(names.length).toBeGreaterThan(5);
  expect(unnamed([...names, 'absent'], page)).toEqual(['absent']);
});
