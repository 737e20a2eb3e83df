import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from './sources.ts';

const PUBLIC = ['core', 'testkit', 'cli'];

/** One line for each export of the public entries. `added` is more text for core's entry. */
function publicExports(added = ''): string[] {
  const entryOf = (name: string): string => join(ROOT, 'packages', name, 'src/index.ts');
  const options = {
    module: ts.ModuleKind.Preserve,
    customConditions: ['@agent-loop/source'],
    noLib: true,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  // Libraries are left unread: only our own names matter, and reading theirs takes seconds.
  host.readFile = (path) =>
    /node_modules.*\.d\.[cm]?ts$/.test(path)
      ? ''
      : `${ts.sys.readFile(path) ?? ''}${path === entryOf('core') ? added : ''}`;
  const program = ts.createProgram(PUBLIC.map(entryOf), options, host);
  const checker = program.getTypeChecker();

  return PUBLIC.flatMap((name) => {
    const entry = program.getSourceFile(entryOf(name));
    const module = entry && checker.getSymbolAtLocation(entry);
    if (!module) throw new Error(`${name} has no entry`);
    const lines = checker.getExportsOfModule(module).map((symbol) => {
      const { flags } = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return `@agent-loop/${name} ${flags & ts.SymbolFlags.Value ? 'value' : 'type'} ${symbol.name}`;
    });
    return lines.sort();
  });
}

test('the public exports are those of the committed list; `pnpm exports:update` changes it', async () => {
  await expect(`${publicExports().join('\n')}\n`).toMatchFileSnapshot('./public-exports.txt');
});

test('the check sees a new value, a new type and a whole module', () => {
  const lines = publicExports(
    "export const extra = 1; export type Extra = 1; export * from './rules/guard/json.ts';",
  );
  for (const line of ['value extra', 'type Extra', 'value isRecord']) {
    expect(lines).toContain(`@agent-loop/core ${line}`);
  }
});
