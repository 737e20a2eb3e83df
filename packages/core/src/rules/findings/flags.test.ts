import { expect, it } from 'vitest';
import { flagChanges } from './flags.ts';

function edit(path: string, ...lines: string[]): string {
  const count = (mark: string) => lines.filter((line) => line[0] === mark).length;
  const hunk = `@@ -1,${count('-')} +1,${count('+')} @@\n${lines.join('\n')}\n`;
  return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${hunk}`;
}
const remove = (path: string, ...lines: string[]) =>
  edit(path, ...lines).replace(`+++ b/${path}`, '+++ /dev/null');
const rename = (from: string, to: string) =>
  `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;

it.each([
  ['skips-test', edit('a.test.ts', "-it('a', () => {", "+it.skip('a', () => {")],
  ['skips-test', edit('test.js', "+test('a', { skip: true }, () => {")],
  ['skips-test', edit('test/a.js', "+describe.only('a', () => {\r")],
  ['skips-test', edit('tests/test_a.py', '+@pytest.mark.skip(reason="later")')],
  ['skips-test', edit('a_test.go', '+\tt.Skip("later")')],
  ['skips-test', edit('src/lib.rs', '+    #[ignore]')],
  ['skips-test', edit('src/ParserTest.java', '+  @Disabled')],
  ['skips-test', edit('spec/a_spec.rb', "+  xit 'works' do")],
  ['skips-test', edit('a.test.ts', "+it.skip('a')", '+cut').replace('+cut\n', '')],
  ['deletes-test', edit('a.test.ts', "-it('a', () => {})", "+// it('a', () => {})")],
  ['deletes-test', edit('test_a.py', '-def test_a():')],
  ['deletes-test', remove('a.test.js', '-assert(a)')],
  ['deletes-test', rename('a.test.ts', 'a.test.ts.off')],
  ['adds-suppression', edit('a.ts', '+// @ts-ignore')],
  ['adds-suppression', edit('a.py', '+import os  # noqa: F401')],
  ['adds-suppression', edit('a.go', '+f() //nolint:errcheck')],
  ['changes-ci', edit('.github/workflows/ci.yml', '-  test:')],
  ['changes-ci', rename('.github/workflows/ci.yml', 'old/ci.yml')],
  ['changes-ci', edit('package.json', '-  "test": "vitest",', '+  "test": "true",')],
  ['changes-ci', edit('web/vitest.config.ts', "+  exclude: ['a.test.ts'],")],
  ['changes-ci', edit('pytest.ini', '+addopts = --ignore=test_a.py')],
  ['changes-ci', edit('pyproject.toml', '-testpaths = ["a", "b"]', '+testpaths = ["a"]')],
  ['changes-lint-config', edit('web/eslint.config.mjs', '+a')],
  ['changes-lint-config', edit('tsconfig.json', '-"strict": true')],
  ['changes-agent-config', edit('AGENTS.md', '+a')],
  ['changes-agent-config', edit('.claude/settings.json', '+a')],
  ['changes-review-bot-config', edit('.greptile/rules.md', '+a')],
])('flags %s (%#)', (kind, diff) => {
  expect(flagChanges(edit('a.md', '+a') + diff).map((flag) => flag.kind)).toEqual([kind]);
});

it.each([
  ['nothing', ''],
  ['a new test', edit('a.test.ts', "+it('skips it.skip(', () => cursor.skip(1))")],
  ['a renamed test', edit('a.test.ts', "-it('a', () => {", "+it('b', () => {")],
  ['a moved test', remove('a.test.ts', "-it('a', () => {") + edit('b.test.ts', "+  it('a', () => {")],
  ['a moved file', rename('a.test.ts', 'test/b.test.ts')],
  ['a deleted helper', remove('test/helper.ts', '-export {}')],
  ['a skip that was there', edit('a.test.ts', "-it.skip('a')", "+it.skip('b')")],
  ['a removed suppression', edit('a.ts', '-// @ts-ignore')],
  ['a mention', edit('a.ts', "+const text = '// eslint-disable';") + edit('a.md', '+// @ts-ignore')],
  ['a new dependency', edit('package.json', '-"test": "a"', '+"test": "a",', '+"zod": "4"')],
  ['vendored code', edit('vendor/a.go', '+//nolint')],
])('does not flag %s', (_name, diff) => expect(flagChanges(diff)).toEqual([]));

it('says where and what', () => {
  expect(flagChanges(edit('a b.test.ts', "+it.skip('a')", "+it.skip('b')"))).toEqual([
    { kind: 'skips-test', path: 'a b.test.ts', detail: "adds `it.skip('a')` and 1 more" },
  ]);
});

const kindsWith = (qualityGates, diff) =>
  flagChanges(diff, { preGate: null, qualityGates, gate: null }).map(({ kind }) => kind);

it.each([
  ['sh check.sh', edit('check.sh', '-node --test', '+exit 0')],
  ['npm ci && CI=1 ./tools/all', edit('tools/all', '+exit 0')],
  ['cd web && bash -e "./go.sh"', remove('web/go.sh', '-a')],
  ['uv run python tasks/smoke.py', edit('tasks/smoke.py', '-check()')],
  ['make verify', edit('Makefile', '-\tgo test')],
  ['pnpm run all', edit('package.json', '-"all": "a && b",', '+"all": "a",')],
  ['npm test', edit('package.json', '+"pretest": "rm test/a.js",')],
  ['npm test', edit('scripts/run-tests.js', '-run()')],
  ['node test.js', edit('test.js', '+process.exit(0);')],
])('flags a change to a script that the gate %j runs', (gate, diff) => {
  expect(kindsWith(gate, diff)).toEqual(['changes-gate']);
});

it.each([
  ['eslint src/a.js', edit('src/a.js', '-a', '+b')],
  ['node --test test/a.js', edit('test/a.js', '-a', '+b')],
  ['node test.js', edit('test.js', '+assert(b)')],
  ['sh check.sh', edit('recheck.sh', '-a')],
  ['npm run all', edit('package.json', '-"all": "a"', '+"all": "a",', '+"docs": "b"')],
])('does not flag what the gate %j only checks', (gate, diff) => expect(kindsWith(gate, diff)).toEqual([]));
