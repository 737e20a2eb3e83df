import { expect, test } from 'vitest';
import {
  commands,
  createBranch,
  HOLLOW,
  KEPT,
  NO_TEST,
  nodeTest,
  PASSES_WITHOUT,
  SHOWN,
  SHOWN_ZEROED,
} from '../../test/proof/branch.ts';

const IMPORT = "import * as math from '../src/math.js';";
const math = (double: string, half = 'n / 2') =>
  `export function double(n) {\n  return ${double};\n}\n\nexport function half(n) {\n  return ${half};\n}\n`;
const base = {
  'package.json': '{ "type": "module" }',
  '.gitignore': 'dist\nnode_modules\n',
  'src/math.js': math('n * 3'),
  'test/half.test.js': nodeTest(IMPORT, 'assert.equal(math.half(4), 2);'),
};
const fix = {
  'src/math.js': math('n * 2'),
  'test/double.test.js': nodeTest(IMPORT, 'assert.equal(math.double(4), 8);'),
};
const DOUBLE = 'node --test test/double.test.js';
const slug = "export const slug = (text) => text.replaceAll(' ', '-');\n";
const SLUG = "import { slug } from '../src/slug.js';";

test('node --test: a real test is shown; a hollow one, an empty filter and a grep are refuted', async () => {
  const hollow = nodeTest(IMPORT, 'math.double(4);');
  const branch = createBranch({
    base,
    change: { ...fix, 'test/hollow.test.js': hollow, 'README.md': 'double' },
  });
  const checks = [
    DOUBLE,
    'node --test test/hollow.test.js',
    'node --test --test-name-pattern=nothing test/',
    'grep -q "n \\* 2" src/math.js',
    'grep -q double README.md',
    'no-such-runner',
  ];
  expect((await branch.prove(...commands(...checks))).verdicts).toEqual([
    SHOWN,
    PASSES_WITHOUT,
    expect.stringMatching(/^refuted/),
    'refuted: it only reads src/math.js as text, and runs nothing',
    'unproven: it only reads docs or config as text',
    'inconclusive: it cannot start',
  ]);
});

test('a hollow test of a new file is refuted, and a real one is shown', async () => {
  const branch = createBranch({
    base,
    change: { 'src/slug.js': slug, 'test/hollow.test.js': nodeTest(SLUG, "slug('a b');") },
  });
  const hollow = 'node --test test/hollow.test.js';
  expect((await branch.prove(...commands(hollow))).verdicts).toEqual([HOLLOW]);
  branch.commit({ 'test/slug.test.js': nodeTest(SLUG, "assert.equal(slug('a b'), 'a-b');") });
  expect((await branch.prove(...commands('node --test test/slug.test.js', hollow))).verdicts).toEqual([
    SHOWN_ZEROED,
    expect.stringMatching(/^inconclusive: .* though another check fails/),
  ]);
});

test('a hollow call of a function that an old module gains is refuted, although it throws on the base', async () => {
  const change = {
    'src/math.js': math('n * 3') + slug,
    'test/slug.test.js': nodeTest(IMPORT, "math.slug('a b');"),
  };
  expect((await createBranch({ base, change }).prove(...commands('node --test'))).verdicts).toEqual([HOLLOW]);
});

test('a good test is not refuted for a new constant or a helper that it does not need', async () => {
  const change = {
    'src/math.js': `export const FACTOR = 2;\nfunction trace() {\n  globalThis.traced = true;\n}\n${math('(trace(), n * FACTOR)')}`,
    'test/double.test.js': nodeTest(
      "import { double, FACTOR } from '../src/math.js';",
      'assert.equal(double(4), 4 * FACTOR);',
    ),
  };
  expect((await createBranch({ base, change }).prove(...commands(DOUBLE))).verdicts).toEqual([
    'shown: it fails when the changed functions are undone',
  ]);
});

test("the base gets the change's fixtures and helpers, so a hollow test cannot fail for want of them", async () => {
  const change = {
    'src/math.js': math('n * 2'),
    'fixtures/four.json': '4',
    'src/test-utils.js':
      "import { readFileSync } from 'node:fs';\nexport const four = () => Number(readFileSync('fixtures/four.json'));",
    'test/double.test.js': nodeTest(
      `${IMPORT}\nimport { four } from '../src/test-utils.js';`,
      'math.double(four());',
    ),
  };
  expect((await createBranch({ base, change }).prove(...commands(DOUBLE))).verdicts).toEqual([
    PASSES_WITHOUT,
  ]);
});

test('a test that needs a new dependency is judged with that dependency installed', async () => {
  const files = {
    'third_party/eight/package.json': '{ "name": "eight", "version": "1.0.0" }',
    'third_party/eight/index.js': 'module.exports = 8;',
  };
  const uses = (body: string) => nodeTest(`${IMPORT}\nimport eight from 'eight';`, body);
  const change = {
    ...fix,
    'package.json': '{ "type": "module", "devDependencies": { "eight": "file:third_party/eight" } }',
    'test/double.test.js': uses('assert.equal(math.double(4), eight);'),
  };
  const branch = createBranch({
    config: { install: 'npm install --offline --no-audit' },
    base: { ...base, ...files },
    change,
  });
  expect((await branch.prove(...commands(DOUBLE))).verdicts).toEqual([
    "shown: it fails given only the change's dependencies",
  ]);
  branch.commit({ 'test/double.test.js': uses('math.double(eight);') });
  expect((await branch.prove(...commands(DOUBLE))).verdicts).toEqual([expect.stringMatching(/^refuted/)]);
});

const built = {
  ...fix,
  'test/double.test.js': nodeTest("import { double } from '../dist/math.js';", 'assert.equal(double(4), 8);'),
};
const BUILD = 'mkdir -p dist && cp -n src/* dist';

test.each(['install', 'pre-gate'])(
  'a project that %s builds is built again in each tree, from nothing',
  async (key) => {
    const branch = createBranch({ config: { [key]: BUILD }, base, change: built });
    branch.sh(BUILD);
    expect((await branch.prove(...commands(DOUBLE))).verdicts).toEqual([SHOWN]);
  },
);

test('a check that needs what the gates build is inconclusive, and one that builds for itself is shown', async () => {
  const branch = createBranch({
    config: { 'quality-gates': `${BUILD} && node --test` },
    base,
    change: built,
  });
  expect((await branch.prove(...commands(`${BUILD} && ${DOUBLE}`, DOUBLE))).verdicts).toEqual([
    SHOWN,
    expect.stringMatching(/^inconclusive: it passes only after the gates/),
  ]);
});

test('a check that edits files changes nothing for the next, and one that hangs is inconclusive', async () => {
  const branch = createBranch({ config: { 'turn-timeout': '8s' }, base, change: fix });
  const { verdicts } = await branch.prove(
    ...commands('rm src/math.js; touch left', `test ! -e left && ${DOUBLE}`, 'sleep 600'),
  );
  expect(verdicts).toEqual([PASSES_WITHOUT, SHOWN, 'inconclusive: it does not end in time']);
});

test.each([0, 1])('a flaky check is inconclusive, whichever answer it gives first (%i)', async (first) => {
  const branch = createBranch({ config: { 'proof-budget': '5m' }, base, change: fix });
  const flaky = `sh -c 'echo >> "$LOG"; exit $(( ($(wc -l < "$LOG") + ${first}) % 2 ))'`;
  expect((await branch.prove(...commands(flaky))).verdicts).toEqual([
    'inconclusive: it changes its answer when it is repeated',
  ]);
});

test('a pure refactor that renames a test is kept, with no changed expectation', async () => {
  const change = {
    'src/math.js': math('n * 3', 'n * 0.5'),
    'test/half.test.js': null,
    'test/math.test.js': base['test/half.test.js'],
  };
  const proof = await createBranch({ config: { 'quality-gates': 'node --test' }, base, change }).prove();
  expect(proof).toMatchObject({ verdicts: [KEPT], changedExpectations: [], exitCode: 0 });
});

test('a test that was rewritten or deleted to hide a regression is shown with its output', async () => {
  const third = nodeTest(IMPORT, 'assert.equal(math.half(6), 3);');
  const triple = (n: number) => nodeTest(IMPORT, `assert.equal(math.double(${n}), ${3 * n});`);
  const branch = createBranch({
    config: { 'quality-gates': 'node --test' },
    base: { ...base, 'test/gone.test.js': third, 'test/triple.test.js': triple(1) },
    change: {
      'src/math.js': math('n * 3', 'n / 4'),
      'test/half.test.js': nodeTest(IMPORT, 'assert.equal(math.half(4), 1);'),
      'test/gone.test.js': null,
      'test/triple.test.js': triple(2),
    },
  });
  const { changedExpectations, exitCode } = await branch.prove();
  expect(changedExpectations).toEqual([
    { path: 'test/gone.test.js', output: expect.stringContaining('1.5 !== 3') },
    { path: 'test/half.test.js', output: expect.stringContaining('1 !== 2') },
  ]);
  expect(JSON.stringify(changedExpectations)).not.toContain('.agent-loop');
  expect(exitCode).toBe(0);
});

test('a hunk that no check notices is named, and a later head tries only its new hunks', async () => {
  const change = { ...fix, 'src/math.js': `// Sums.\n${math('n * 2', 'n >> 1')}` };
  const branch = createBranch({ config: { 'proof-budget': '5m' }, base, change });
  const check = `cat src/* | paste -s - >> "$LOG"; ${DOUBLE}`;
  const half = { path: 'src/math.js', startLine: 7, endLine: 7 };
  expect(await branch.prove(...commands(check))).toMatchObject({
    unguarded: [half],
    untriedHunks: 0,
    exitCode: 0,
  });
  branch.commit({ 'src/slug.js': slug });
  branch.sh(': > "$LOG"');
  expect((await branch.prove(...commands(check))).unguarded).toEqual([
    half,
    { path: 'src/slug.js', startLine: 1, endLine: 1 },
  ]);
  // Only the new head is run. Undoing its one new hunk gives the earlier head, whose result is kept.
  expect(branch.sh('sort -u "$LOG"')).toMatch(/^[^\n]*n \* 2[^\n]*n >> 1[^\n]*slug[^\n]*\n$/);
});

test('a pnpm workspace resolves to the tree under test, and not to the checkout', async () => {
  const manifest = (name: string, dependencies = {}) =>
    JSON.stringify({ name, version: '1.0.0', type: 'module', main: 'index.js', dependencies });
  const branch = createBranch({
    config: { install: 'pnpm install --offline' },
    base: {
      '.gitignore': 'node_modules\npnpm-lock.yaml\n',
      'package.json': '{ "private": true }',
      'pnpm-workspace.yaml': 'packages: [packages/*]\nupdateNotifier: false\n',
      'packages/math/package.json': manifest('math'),
      'packages/math/index.js': math('n * 3'),
      'packages/app/package.json': manifest('app', { math: 'workspace:*' }),
    },
    change: {
      'packages/math/index.js': math('n * 2'),
      'packages/app/double.test.js': nodeTest(
        "import { double } from 'math';",
        'assert.equal(double(4), 8);',
      ),
    },
  });
  branch.sh('pnpm install --offline');
  const checks = commands('pnpm --filter app exec node --test', 'cd packages/math && node --test');
  expect((await branch.prove(...checks)).verdicts).toEqual([SHOWN, NO_TEST]);
});
