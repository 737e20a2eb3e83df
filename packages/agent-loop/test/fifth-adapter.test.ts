import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { createProject } from './run/project.ts';
import { writeFiles } from './support/files.ts';

const ROOT = resolve(import.meta.dirname, '../../..');
const page = readFileSync(join(ROOT, 'docs/writing-an-adapter.md'), 'utf8');
const blocks = [...page.matchAll(/^```ts\n\/\/ (\S+)\n(.*?)^```$/gms)];
// Inside this package, so that the page's imports resolve.
const folder = mkdtempSync(join(import.meta.dirname, '../.fifth-adapter-'));
writeFiles(folder, Object.fromEntries(blocks.map(([, name, code]) => [name, code])));
afterAll(() => rmSync(folder, { recursive: true }));

const run = promisify(execFile);
const BIN = [
  '--conditions=@agent-loop/source',
  '--import',
  import.meta.resolve('tsx'),
  join(folder, 'bin.ts'),
];

// The page's own test file registers the contract's checks here.
await import(join(folder, 'opencode.test.ts'));

test("the page's adapter type-checks, and its command sets a clone up", async () => {
  writeFiles(folder, {
    'tsconfig.json': JSON.stringify({ extends: join(ROOT, 'tsconfig.json'), include: ['opencode.ts'] }),
  });
  await run(join(ROOT, 'node_modules/typescript-native/bin/tsc'), ['--project', folder]);

  const world = await createProject();
  await run(process.execPath, [...BIN, 'setup', '--adapter', 'opencode'], { cwd: world.dir, env: world.env });
  expect(world.read('.agents/skills/agent-loop-greploop/SKILL.md')).toContain('agent-loop greploop');
});

test("the demo's scripted agents start with the loader that the page's command needs", async () => {
  const { dir, env } = await createProject();
  const { stdout } = await run(process.execPath, [...BIN, 'demo', 'greploop'], { cwd: dir, env });
  expect(stdout).toMatch(/^Complete/m);
});
