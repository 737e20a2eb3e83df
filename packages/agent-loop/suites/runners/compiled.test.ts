import { execSync } from 'node:child_process';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import {
  commands,
  createBranch,
  HOLLOW,
  NO_TEST,
  PASSES_WITHOUT,
  SHOWN,
  SHOWN_ZEROED,
} from '../../test/proof/branch.ts';

const env = {
  GOCACHE: execSync('go env GOCACHE', { encoding: 'utf8' }).trim(),
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CGO_ENABLED: '0',
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
  CARGO_NET_OFFLINE: 'true',
};
const double = (factor: number) => `package sums\n\nfunc Double(n int) int {\n\treturn n * ${factor}\n}\n`;
const goBase = { 'go.mod': 'module sums\n\ngo 1.21\n', 'sums.go': double(3) };
const goTests = (tests: Record<string, string>) =>
  `package sums\n\nimport "testing"\n${Object.entries(tests)
    .map(([name, body]) => `\nfunc Test${name}(t *testing.T) {\n\t${body}\n}\n`)
    .join('')}`;

test('go test: a real test, a hollow one, and a filter that matches none and exits 0', async () => {
  const change = {
    'sums.go': double(2),
    'sums_test.go': goTests({ Real: 'if Double(4) != 8 { t.Fail() }', Hollow: 'Double(4)' }),
  };
  const checks = ['Real', 'Hollow', 'Nothing'].map((name) => `go test ./... -run ${name}`);
  expect((await createBranch({ base: goBase, change, env }).prove(...commands(...checks))).verdicts).toEqual([
    SHOWN,
    PASSES_WITHOUT,
    NO_TEST,
  ]);
});

test.each([
  ['if u, _ := Parse("a"); u == nil { t.Fail() }', SHOWN_ZEROED],
  ['Parse("a")', HOLLOW],
])('go test, on a new function whose imports must stay in use: %s', async (body, verdict) => {
  const change = {
    'parse.go':
      'package sums\n\nimport "net/url"\n\nfunc Parse(text string) (*url.URL, error) {\n\treturn url.Parse(text)\n}\n',
    'parse_test.go': goTests({ Parse: body }),
  };
  expect(
    (await createBranch({ base: goBase, change, env }).prove(...commands('go test ./...'))).verdicts,
  ).toEqual([verdict]);
});

const lib = (factor: number) => `pub fn double(n: i32) -> i32 {\n    n * ${factor}\n}\n`;
const crate = {
  'Cargo.toml': '[package]\nname = "sums"\nversion = "1.0.0"\nedition = "2021"\n',
  '.gitignore': 'target\n',
  'src/lib.rs': lib(3),
};

test('cargo test: a real test, a hollow one, and a filter that matches none and exits 0', async () => {
  const tests =
    '#[test]\nfn real() {\n    assert_eq!(sums::double(4), 8);\n}\n#[test]\nfn hollow() {\n    sums::double(4);\n}\n';
  const branch = createBranch({ base: crate, change: { 'src/lib.rs': lib(2), 'tests/sums.rs': tests }, env });
  const { verdicts } = await branch.prove(
    ...commands('cargo test real', 'cargo test hollow', 'cargo test nothing'),
  );
  expect(verdicts).toEqual([SHOWN, PASSES_WITHOUT, NO_TEST]);
});

test('cargo test: an inline test cannot be parted from the change, so it is never refuted for that', async () => {
  const inline = (n: number, doubled: number) =>
    `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn doubles() {\n        assert_eq!(super::double(${n}), ${doubled});\n    }\n}\n`;
  const branch = createBranch({
    config: { 'quality-gates': 'cargo test' },
    base: { ...crate, 'src/lib.rs': lib(3) + inline(0, 0) },
    change: { 'src/lib.rs': lib(2) + inline(4, 8) },
    env,
  });
  expect(await branch.prove()).toMatchObject({
    verdicts: [expect.stringMatching(/^inconclusive: .* cannot be parted/)],
    exitCode: 0,
  });
});
