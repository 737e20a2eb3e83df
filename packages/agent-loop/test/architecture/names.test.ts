import ts from 'typescript';
import { expect, test } from 'vitest';
import { isTest, nodesOf, type Source, sourcesUnder } from './sources.ts';

const TABLE = 'packages/core/src/model/products.ts';
/** It reads the forges' own commands, and imports nothing so that it starts at once. */
const GUARD = 'packages/core/src/rules/guard/';
const PRODUCT = /github|gitea|forgejo|greptile|coderabbit|copilot|codex|bugbot|claude|gemini|kiro/i;

const core = sourcesUnder('packages/core/src').filter(({ path }) => !isTest(path));

/** Comments may say where a limit comes from. */
function productsIn(source: Source): string[] {
  return nodesOf(source)
    .filter((node) => ts.isToken(node) && PRODUCT.test(node.getText()))
    .map((node) => `${source.path}: ${node.getText().slice(0, 80)}`);
}

function repeatedTypes(sources: Source[]): string[] {
  const types = sources.flatMap((source) =>
    nodesOf(source)
      .filter(
        (node) =>
          ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isClassDeclaration(node),
      )
      .map(({ name }) => ({ name: name.text, path: source.path })),
  );
  return types
    .filter((type) => types.some((other) => other !== type && other.name === type.name))
    .map(({ name, path }) => `${name}: ${path}`)
    .sort();
}

test('core names forges, review bots and agent tools in one table', () => {
  expect(core.filter(({ path }) => path !== TABLE && !path.startsWith(GUARD)).flatMap(productsIn)).toEqual(
    [],
  );
});

test('no two types of core share a name', () => {
  expect(repeatedTypes(core)).toEqual([]);
});

test('the checks see a name in any kind of code, and a type that stands twice', () => {
  const text = "// GitHub\nconst isGitea = /codex/.test('Greptile'); say(`Kiro`); type A = 1;";
  expect(productsIn({ path: 'a.ts', text })).toHaveLength(4);
  expect(
    repeatedTypes([
      { path: 'a.ts', text },
      { path: 'b.ts', text: 'interface A {}' },
    ]),
  ).toHaveLength(2);
});
