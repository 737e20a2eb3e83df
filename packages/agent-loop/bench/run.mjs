// Runs each `NAME.bench.ts` beside this file, or those whose name contains an argument, in a process of its own.
// A benchmark prints its figures, and exits with 1 when it misses its target.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));
const filters = process.argv.slice(2);
const names = readdirSync(folder)
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));
const chosen = names.filter((name) => filters.length === 0 || filters.some((text) => name.includes(text)));

if (chosen.length === 0) {
  console.error(`No benchmark matches "${filters.join(' ')}". Choose from: ${names.join(', ')}.`);
  process.exitCode = 1;
}
for (const name of chosen) {
  console.log(`\n${name}`);
  const args = ['--conditions=@agent-loop/source', '--import=tsx', `${name}.bench.ts`];
  const { status } = spawnSync(process.execPath, args, { cwd: folder, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
