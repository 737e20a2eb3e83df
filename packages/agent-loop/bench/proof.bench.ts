// Proving three criteria, beside the six bare runs that it takes: each check with the change and without.
import { execSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { judge, median, timed, withWorld } from './measure.ts';

const ROUNDS = 5;
const TARGET = 1.3;
/** A small file under vitest, jest or pytest takes about this long. */
const TEST_MS = 1000;
const NAMES = ['a', 'b', 'c'];

const filesOf = (make: (name: string) => [string, string]): Record<string, string> =>
  Object.fromEntries(NAMES.map(make));
const sources = (value: number): Record<string, string> =>
  filesOf((name) => [`src/${name}.cjs`, `module.exports = ${value};\n`]);
const tests = filesOf((name) => [
  `test/${name}.cjs`,
  `setTimeout(() => require('node:assert').equal(require('../src/${name}.cjs'), 2), ${TEST_MS});\n`,
]);
const others = Object.fromEntries(
  Array.from({ length: 200 }, (_, index) => [`lib/${index}.cjs`, `// ${index}\n`]),
);
const commands = NAMES.map((name) => `node test/${name}.cjs`);

await withWorld({ config: { 'proof-budget': '0s' }, files: { ...others, ...sources(1) } }, async (world) => {
  const { dir: cwd, env } = world;
  world.git('checkout', '-qb', 'topic');
  world.write({ ...sources(2), ...tests });
  execSync('git add -A && git commit -qm Work', { cwd, env });
  async function prove(): Promise<void> {
    const { stdout } = await world.cli(['prove', ...commands.flatMap((command) => ['--command', command])]);
    if (!stdout.includes('3 shown')) throw new Error(stdout);
  }
  const times: Record<'bare' | 'first' | 'again', number[]> = { bare: [], first: [], again: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.bare.push(
      await timed(() =>
        [...commands, ...commands].map((command) => spawnSync(command, { cwd, env, shell: true })),
      ),
    );
    rmSync(`${world.home}/.agent-loop`, { recursive: true, force: true });
    times.first.push(await timed(prove));
    times.again.push(await timed(prove));
  }
  const [bare, first, again] = [times.bare, times.first, times.again].map((all) =>
    Math.round(median(all)),
  ) as [number, number, number];
  judge(
    `three criteria: ${first} ms, bare runs ${bare} ms: ${(first / bare).toFixed(2)} times; target ${TARGET}`,
    first <= TARGET * bare,
  );
  judge(`the same trees again: ${again} ms`, again < bare / NAMES.length);
});
