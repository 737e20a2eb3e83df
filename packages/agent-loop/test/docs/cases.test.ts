import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseScenarios } from '@agent-loop/testkit/internal';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from '../architecture/sources.ts';
import { readPage } from './pages.ts';

/** The titles of the tests that run: a skipped one proves nothing. */
function testTitlesIn(node: ts.Node): string[] {
  if (ts.isCallExpression(node)) {
    const callee = node.expression.getText();
    const [title] = node.arguments;
    if (/^\w+\.(skip|todo|fails)/.test(callee)) return [];
    if (/^(test|it)\b/.test(callee) && title && ts.isStringLiteralLike(title)) return [title.text];
  }
  return node.getChildren().flatMap(testTitlesIn);
}

function titlesIn(path: string): string[] {
  if (!existsSync(join(ROOT, path))) return [];
  const { text } = readPage(path);
  if (path.endsWith('.txt')) return parseScenarios(text, path).map(({ title }) => title);
  return testTitlesIn(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
}

function isProven(row: string): boolean {
  const cited = [...row.matchAll(/\[([^\]]+)\]\(\.\.\/([^)]+)\)/g)];
  return cited.length > 0 && cited.every(([, title, path]) => titlesIn(path).includes(title));
}

test('every known trouble names tests that exist', () => {
  const rows = readPage('docs/cases.md').text.match(/^\| (?!Trouble |-).*/gm);
  expect(rows.filter((row) => !isProven(row))).toEqual([]);
});

test('the check sees a missing file, a wrong title, a skipped test and a row without a test', () => {
  const title = 'every known trouble names tests that exist';
  const path = '../packages/agent-loop/test/docs/cases.test.ts';
  const rows = [`[${title}](${path})`, `[${title}](../gone.test.ts)`, `[every known](${path})`, 'none'];
  expect(rows.map(isProven)).toEqual([true, false, false, false]);

  const source = "test.skip('a', f); describe.skip('b', () => it('c', f)); it.each([1])('d', f);";
  expect(testTitlesIn(ts.createSourceFile('a.ts', source, ts.ScriptTarget.Latest, true))).toEqual(['d']);
});
