import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from './architecture/sources.ts';

const PACKAGE = join(ROOT, 'packages/agent-loop');
const page = readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
const blockOf = (language: string): string => page.split(`\`\`\`${language}\n`)[1].split('```')[0];

/** Against the built package, as its users get it. */
function typeErrors(examples: string[]): string[][] {
  const files = new Map(examples.map((text, index) => [join(PACKAGE, `example-${index}.ts`), text]));
  const options = { module: ts.ModuleKind.NodeNext, strict: true, skipLibCheck: true, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files.keys()].map((path) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(path))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ')),
  );
}

test('the example compiles, and a wrong one does not', () => {
  const wrong = blockOf('ts').replace('mergeable: true', "mergeable: 'yes'");
  expect(typeErrors([blockOf('ts'), wrong])).toEqual([[], [expect.stringContaining('not assignable')]]);
});

test('the example prints what the page says', () => {
  const { outputText } = ts.transpileModule(blockOf('ts'), {
    compilerOptions: { module: ts.ModuleKind.ESNext },
  });
  const run = { cwd: PACKAGE, input: outputText, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, ['--input-type=module'], run)).toBe(blockOf('text'));
});

test('the page names every public export of core', () => {
  const list = readFileSync(join(PACKAGE, 'test/architecture/public-exports.txt'), 'utf8');
  const names = list.match(/(?<=^@agent-loop\/core \w+ )\w+/gm) ?? [];
  expect(names).toContain('parsePrefix');
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(page))).toEqual([]);
});
