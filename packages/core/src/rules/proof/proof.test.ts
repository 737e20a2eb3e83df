import { expect, test } from 'vitest';
import { type ChangedFile, mayChangeExpectations, readChange } from './change.ts';
import { allOf, filesOnlyRead, onlyFetches } from './commands.ts';
import type { Evidence, Trial } from './evidence.ts';
import { kindOfFile } from './file-kinds.ts';
import { sourceHunks, undoHunk } from './hunks.ts';
import { outcomeOf } from './outcome.ts';
import { judgeCheck, type ProofCase } from './verdict.ts';

function changed(path: string, added = ['x'], removed: string[] = []): ChangedFile {
  const entry = (id: string) => ({ path, mode: '100644', id });
  const hunks = [{ oldStart: 1, newStart: 1, removed, added }];
  return { path, kind: kindOfFile(path), before: entry('a'), after: entry('b'), hunks };
}

const run = (exitCode: number | null, output = '') => ({
  exitCode,
  output,
  timedOut: exitCode === null,
  durationMs: 1,
  isSetUp: true,
});
const [pass, fail, hang] = [run(0), run(1, 'AssertionError'), run(null)];
const unloadable = run(1, "Cannot find module './slug.js'");
const files = [
  changed('src/slug.js', ['export function slug() {']),
  changed('test/slug.test.js'),
  changed('README.md'),
];

/** Answers each request with that tree's next run, or its last. A tree that is not listed does not exist. */
function judged(
  answers: Partial<Record<Trial, ReturnType<typeof run>[]>>,
  more: Partial<ProofCase> & { keeps?: boolean } = {},
) {
  const seen: Evidence = {};
  const proofCase = { files, inlineTests: [], gates: null, hasInstall: true, canRepeat: false, ...more };
  for (;;) {
    const check = { criterion: 'It works', command: 'npm test', keeps: more.keeps ?? false };
    const step = judgeCheck(check, { ...proofCase, evidence: new Map([['npm test', seen]]) });
    if ('verdict' in step) return `${step.verdict} after ${Object.values(seen).flat().length}`;
    const [given = [], earlier = []] = [answers[step.needs], seen[step.needs]];
    seen[step.needs] = [...earlier, ...given.slice(Math.min(earlier.length, given.length - 1)).slice(0, 1)];
  }
}

test.each([
  [{ head: [pass], base: [fail] }, {}, 'shown after 2'],
  [{ head: [pass], base: [run(1, 'TypeError: text.trim is not a function')] }, {}, 'shown after 2'],
  [{ head: [pass], base: [pass] }, {}, 'refuted after 3'],
  [{ head: [fail] }, {}, 'refuted after 2'],
  [{ head: [run(0, '# pass 0\n')] }, {}, 'refuted after 1'],
  [{ head: [fail], worktree: [pass] }, {}, 'inconclusive after 3'],
  [{ head: [fail, pass] }, {}, 'inconclusive after 2'],
  [{ head: [pass], base: [fail, pass] }, { canRepeat: true }, 'inconclusive after 4'],
  [{ head: [{ ...pass, durationMs: 5000 }], base: [fail] }, { canRepeat: true }, 'shown after 2'],
  [{ head: [hang] }, {}, 'inconclusive after 1'],
  [{ head: [pass], base: [hang] }, {}, 'inconclusive after 2'],
  [{ head: [run(127)] }, {}, 'inconclusive after 1'],
  [{ head: [{ ...unloadable, isSetUp: false }] }, {}, 'inconclusive after 1'],
  [{ head: [pass], base: [{ ...run(1), isSetUp: false }] }, {}, 'inconclusive after 2'],
  [{ head: [pass], base: [pass] }, { inlineTests: ['cases'] }, 'inconclusive after 3'],
  [{ head: [pass], base: [pass] }, { keeps: true }, 'kept after 2'],
  [{ head: [pass], base: [unloadable], 'base-with-own-tests': [pass] }, { keeps: true }, 'kept after 3'],
  [{ head: [pass], base: [fail], 'base-with-own-tests': [fail] }, { keeps: true }, 'shown after 3'],
  [{ head: [pass], base: [unloadable], zeroed: [fail] }, {}, 'shown after 3'],
  [{ head: [pass], base: [unloadable], zeroed: [pass] }, {}, 'refuted after 4'],
  [
    { head: [pass], base: [run(1, 'TypeError: m.slug is not a function')], zeroed: [pass] },
    {},
    'refuted after 4',
  ],
  [
    { head: [pass], base: [unloadable], zeroed: [run(2, 'a.ts(1,1): error TS2322')] },
    {},
    'inconclusive after 3',
  ],
  [{ head: [pass], base: [unloadable], zeroed: [run(1, '  exitCode: 1\n')] }, {}, 'inconclusive after 3'],
  [{ head: [pass], base: [unloadable], reverted: [pass] }, {}, 'inconclusive after 4'],
  [{ head: [pass], base: [unloadable] }, {}, 'inconclusive after 2'],
] as const)('the table of verdicts, row %#', (answers, more, verdict) => {
  expect(judged(answers, more)).toBe(verdict);
});

test.each([
  ['grep -q slug src/slug.js', ['src/slug.js']],
  ['cd src && test -f ./slug.js', ['src/slug.js']],
  ["bash -c 'cat README.md | grep -c Slug'", ['README.md']],
  ['grep -q slug < src/slug.js', ['src/slug.js']],
  ['[ -n "$(grep slug src/*.js)" ]', ['src/slug.js']],
  ['git grep -q slug', files.map(({ path }) => path)],
  [
    `node -e "process.exit(require('fs').readFileSync('src/slug.js').includes('x') ? 0 : 1)"`,
    ['src/slug.js'],
  ],
  [`node -e "require('./src/slug.js').slug(require('fs').readFileSync('README.md'))"`, []],
  ['node src/slug.js | grep -q a-b', []],
  ['diff <(node src/slug.js) README.md', []],
  ['grep -q slug dist/slug.js', []],
  ['true', []],
])('%s only reads %j', (command, paths) => {
  expect(filesOnlyRead(command, files).map(({ path }) => path)).toEqual(paths);
});

test('files are told apart by their paths', () => {
  const kinds = (paths: string) => [...new Set(paths.split(' ').map(kindOfFile))];
  expect(
    kinds(
      'a_test.go pkg/testdata/x src/__snapshots__/a.snap conftest.py src/test-utils.ts vitest.config.ts fixtures/a.json',
    ),
  ).toEqual(['test']);
  expect(
    kinds('README.md LICENSE docs/conf.py .github/workflows/ci.yml package.json go.sum Dockerfile'),
  ).toEqual(['docs-or-config']);
  expect(kinds('src/latest.ts contest.py bin/tool schema.sql page.html')).toEqual(['source']);
});

test.each([
  [0, 'ok  \ta\t0.1s [no tests to run]\n?   \tb\t[no test files]\n', 'no-test'],
  [0, 'ok  \ta\t0.1s\n?   \tb\t[no test files]\n', 'passed'],
  [0, 'test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed\n', 'passed'],
  [0, 'Tests:       3 skipped, 3 total\n', 'no-test'],
  [0, '1..0\n# tests 0\n# pass  0\n', 'no-test'],
  [0, '  10 passing (4ms)\n', 'passed'],
  [0, '===== 2 skipped in 0.01s =====\n', 'no-test'],
  [0, '[earlier output was cut]\n?   \tb\t[no test files]\n', 'passed'],
  [1, 'npm error Missing script: "test"\n', 'not-loaded'],
  [1, "Cannot find module './a'\nAssertionError: 1 !== 2\n", 'failed'],
])('exit %i with %j is %s', (exitCode, output, outcome) => {
  expect(outcomeOf(run(exitCode, output))).toBe(outcome);
});

test('only an install that builds nothing serves another tree', () => {
  const fetching = [
    'npm ci',
    'pnpm install --frozen-lockfile',
    'python3 -m venv .venv && .venv/bin/pip install -e ".[test]"',
  ];
  expect(fetching.filter(onlyFetches)).toEqual(fetching);
  expect(['npm ci && npm run build', 'pip install .', 'yarn build', 'make'].filter(onlyFetches)).toEqual([]);
});

test('one gate cannot end, move or comment out the next', () => {
  expect(allOf(['npm test', null, 'cd a; b', 'c # why'])).toBe('npm test && ( cd a; b ) && (c # why\n)');
});

test('a hunk is undone alone, whatever the line endings, and comments are no hunks', () => {
  const patch =
    '--- a/a b.js\t\n+++ b/a b.js\t\n@@ -0,0 +1 @@\n+// Why.\r\n@@ -2 +2,0 @@\n-two\r\n@@ -4 +4 @@\n-four\n\\ No newline at end of file\n+4\r\n';
  const hunks = sourceHunks(readChange(':100644 100644 aa bb M\0a b.js\0', patch));
  const undone = hunks.map(({ hunk }) =>
    undoHunk('one\r\ntwo\r\nthree\r\nfour', '// Why.\r\none\r\nthree\r\n4\r\n', hunk),
  );
  expect(undone).toEqual(['// Why.\r\none\r\ntwo\r\nthree\r\n4\r\n', '// Why.\r\none\r\nthree\r\nfour']);
  expect(hunks.map(({ place }) => place.startLine)).toEqual([2, 4]);
});

test('adding a test to a file changes no expectation, but adding a skip may', () => {
  expect(mayChangeExpectations(changed('test_a.py', ['', 'def test_b():', '    assert b()']))).toBe(false);
  expect(mayChangeExpectations(changed('test_a.py', ['@pytest.mark.skip']))).toBe(true);
});
