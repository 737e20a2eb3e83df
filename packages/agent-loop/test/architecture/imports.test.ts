import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { type Import, importsOf, isTest, packageOf, type Source, sourcesUnder } from './sources.ts';

const OURS = '@agent-loop/';
/** Which of our packages each may import, in its tests too. */
const MAY_IMPORT: Record<string, string[]> = {
  'packages/board': ['core'],
  'packages/core': [],
  'packages/gitea': ['core', 'rest'],
  'packages/github': ['core', 'rest'],
  'packages/greptile': ['core'],
  'packages/rest': ['core'],
  'packages/review-bots': ['core', 'greptile'],
  'packages/runtime': ['core'],
  'packages/cli': ['board', 'core', 'gitea', 'github', 'greptile', 'review-bots', 'runtime'],
  'packages/sandbox': ['stand-in'],
  'packages/stand-in': [],
  'packages/testkit': ['core'],
};

function homeOf(path: string): string {
  return path.split('/', 2).join('/');
}

function allowedFor(path: string): string[] {
  if (path.startsWith('packages/cli/src/demo/')) return [...(MAY_IMPORT['packages/cli'] ?? []), 'stand-in'];
  if (!path.startsWith('adapters/')) return MAY_IMPORT[homeOf(path)] ?? [];
  if (isTest(path)) return ['core', 'testkit'];
  return path.endsWith('/src/bin.ts') ? ['core', 'cli'] : ['core'];
}

function breaksRule(path: string, { specifier, isLazy }: Import): boolean {
  if (homeOf(path) === 'packages/agent-loop') return false;
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(path), specifier);
    // The demo brings the stand-in with it, which no other command should load.
    const isDemo = (file: string): boolean => file.startsWith('packages/cli/src/demo/');
    if (isDemo(target) && !isDemo(path)) return !isLazy;
    return homeOf(target) !== homeOf(path) && !path.endsWith('/tsup.config.ts');
  }
  // An adapter does no I/O.
  if (isBuiltin(specifier)) return /^adapters\/[^/]+\/src\//.test(path) && !isTest(path);
  // Ours have no more than anybody's adapter would.
  if (path.startsWith('adapters/') && specifier.startsWith(OURS) && specifier !== packageOf(specifier))
    return true;
  const name = packageOf(specifier);
  if (name === 'agent-loop') return true;
  return name.startsWith(OURS) && !allowedFor(path).includes(name.slice(OURS.length));
}

function breachesOf(source: Source): string[] {
  return importsOf(source)
    .filter((found) => breaksRule(source.path, found))
    .map(({ specifier }) => `${source.path}: ${specifier}`);
}

test('every package imports only what it may', () => {
  const sources = [...sourcesUnder('packages'), ...sourcesUnder('adapters')];
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.flatMap(breachesOf)).toEqual([]);
});

test.each([
  ['packages/core/src/a.ts', "import type { A } from '@agent-loop/runtime';"],
  ['packages/github/src/a.test.ts', "import { a } from '@agent-loop/stand-in';"],
  ['packages/stand-in/src/a.ts', "export * from '@agent-loop/core/internal';"],
  ['packages/runtime/src/a.ts', "import { a } from '../../github/src/a.ts';"],
  ['packages/cli/src/a.ts', "await import('@agent-loop/stand-in');"],
  ['packages/cli/src/commands/a.ts', "import { a } from '../demo/a.ts';"],
  ['packages/new/src/a.ts', "import '@agent-loop/core';"],
  ['adapters/kiro/src/a.ts', "import '@agent-loop/cli';"],
  ['adapters/kiro/src/a.ts', "import '@agent-loop/testkit';"],
  ['adapters/kiro/src/a.ts', "import 'node:fs';"],
  ['adapters/kiro/src/a.ts', "import '@agent-loop/core/internal';"],
])('the check catches %s with %s', (path, text) => {
  expect(breachesOf({ path, text })).toHaveLength(1);
});
