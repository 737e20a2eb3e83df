import ts from 'typescript';
import { expect, test } from 'vitest';
import { importsOf, isTest, nodesOf, packageOf, type Source, sourcesUnder } from './sources.ts';

const PURE_LIBRARIES =
  /^(zod|@noble\/hashes|unbash|diff|entities|fastest-levenshtein|mdast|(mdast-util|micromark)(-[\w-]+)?)$/;
const IMPURE_GLOBALS =
  `process fetch performance crypto console globalThis global navigator require eval Function
  setTimeout setInterval setImmediate Buffer WebSocket Temporal`.split(/\s+/);
const IMPURE_MEMBERS = /^(Date\.now|Math\.random|AbortSignal\.timeout)$/;
/** These read the machine's locale or time zone, or its source of randomness. */
const IMPURE_METHODS = /^(getTimezoneOffset|[gs]et(FullYear|Month|Date|Day|Hours|Minutes)|randomBytes)$/;
const LOCALE_METHODS = /^toLocale\w*$/;

/** Whether an identifier refers to a variable, and is not the name of a property or a declaration. */
function isReference(node: ts.Identifier): boolean {
  const parent: ts.Node & { name?: ts.Node; propertyName?: ts.Node } = node.parent;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  return parent.name !== node && parent.propertyName !== node && !ts.isTypeReferenceNode(parent);
}

function isImpure(node: ts.Node): boolean {
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.ImportKeyword;
  if (ts.isPropertyAccessExpression(node)) return IMPURE_MEMBERS.test(node.getText());
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    return LOCALE_METHODS.test(node.expression.name.text) && node.arguments.length === 0;
  }
  if (!ts.isIdentifier(node)) return false;
  if (IMPURE_METHODS.test(node.text)) return true;
  if (!isReference(node)) return false;
  if (node.text !== 'Date' && node.text !== 'Math') return IMPURE_GLOBALS.includes(node.text);
  const { parent } = node;
  return ts.isNewExpression(parent) ? !parent.arguments?.length : !ts.isPropertyAccessExpression(parent);
}

function impuritiesOf(source: Source): string[] {
  const imports = importsOf(source)
    .map(({ specifier }) => specifier)
    .filter((specifier) => !specifier.startsWith('.') && !PURE_LIBRARIES.test(packageOf(specifier)));
  const uses = nodesOf(source).filter(isImpure);
  return [...imports, ...uses.map((node) => node.getText())].map((text) => `${source.path}: ${text}`);
}

test('core does no I/O, and reads no clock, randomness or environment', () => {
  const sources = sourcesUnder('packages/core/src').filter(({ path }) => !isTest(path));
  expect(sources.length).toBeGreaterThan(20);
  expect(sources.flatMap(impuritiesOf)).toEqual([]);
});

test('the guard imports only the shell parser', () => {
  const sources = sourcesUnder('packages/core/src/rules/guard').filter(({ path }) => !isTest(path));
  const outside = sources.flatMap(({ path, text }) =>
    importsOf({ path, text })
      .map(({ specifier }) =>
        specifier.startsWith('.') ? new URL(specifier, `file:///${path}`).pathname : specifier,
      )
      .filter((target) => !target.startsWith('/packages/core/src/rules/guard/')),
  );
  expect([...new Set(outside)]).toEqual(['unbash']);
});

test.each([
  "import { readFile } from 'node:fs/promises';",
  "import fs from 'fs';",
  "export * from '@octokit/rest';",
  "await import('node:child_process');",
  'await import(name);',
  "import { randomBytes } from '@noble/hashes/utils.js';",
  'Date.now();',
  'const { now } = Date;',
  "Date['now']();",
  'new Date();',
  'Date();',
  'new Date(0).getHours();',
  'count.toLocaleString();',
  'Math.random();',
  'crypto.randomUUID();',
  'process.env.HOME;',
  'use({ process });',
  'globalThis.fetch(url);',
  'setTimeout(done, 1);',
  'import.meta.url;',
])('the check catches %s', (text) => {
  expect(impuritiesOf({ path: 'a.ts', text })).not.toEqual([]);
});

test('the check passes pure code that only mentions those things', () => {
  const text = `import * as z from 'zod';
    // Date.now()
    const at: Date = new Date(clock.now()); Date.parse('process.env'); Math.max(ports.process, { fetch: 1 });`;
  expect(impuritiesOf({ path: 'a.ts', text })).toEqual([]);
});
