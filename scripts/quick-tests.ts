// A test is quick when nothing that it imports, however indirectly, can start a process. Nobody keeps a list.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const STARTS_PROCESSES = ['node:child_process', 'esbuild'];
const IMPORT = /^(?:import|export) (?!type )(?:[^'";]* from )?'([^']+)'|\bimport\('([^']+)'\)/gm;

const PACKAGES = ['packages', 'adapters']
  .flatMap((top) => readdirSync(join(ROOT, top)).map((name) => join(ROOT, top, name)))
  .filter((folder) => existsSync(join(folder, 'package.json')));

/** The source file behind each name by which one of our packages is imported. */
const ENTRIES = new Map(
  PACKAGES.flatMap((folder) => {
    const { name, exports = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    return Object.entries<Record<string, string>>(exports).map(
      ([part, files]) => [name + part.slice(1), join(folder, files['@agent-loop/source'] ?? '')] as const,
    );
  }),
);

const known = new Map<string, string[]>();

function importsOf(file: string): string[] {
  if (!file.endsWith('.ts') || !existsSync(file)) return [];
  const imports =
    known.get(file) ??
    [...readFileSync(file, 'utf8').matchAll(IMPORT)].map(([, eager, lazy = '']) => {
      const name = eager ?? lazy;
      return name.startsWith('.') ? join(dirname(file), name) : (ENTRIES.get(name) ?? name);
    });
  known.set(file, imports);
  return imports;
}

function mayStartProcess(test: string): boolean {
  const reached = new Set([test]);
  for (const file of reached) for (const name of importsOf(file)) reached.add(name);
  return STARTS_PROCESSES.some((name) => reached.has(name));
}

/** Paths from the top of the repository. */
export function quickTests(): string[] {
  const tests = PACKAGES.flatMap((folder) => [join(folder, 'src'), join(folder, 'test')])
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
    )
    .filter((file) => file.endsWith('.test.ts') && !file.includes('/fixtures/'));
  return tests.filter((test) => !mayStartProcess(test)).map((test) => relative(ROOT, test));
}
