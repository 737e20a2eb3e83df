// What marks a test, a skip, a suppression or a tool's settings, in the common languages.

import { AGENT_FILES, KNOWN_BOTS, OTHER_BOTS_CONFIG, WORKFLOW_FILES } from '../../model/products.ts';

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

export const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|pyi|go|rs|rb|java|kts?|scala|cs|fs|swift|php|c|cc|cpp|h|hpp|exs?|dart|sh|bash|bats|s?css)$/;

export const TEST_FILE = anyOf(
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\//,
  /[._-](?:tests?|spec|cy)\.\w+$/,
  /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py)$/,
  /[a-z\d](?:Tests?|Spec|IT)\.\w+$/,
);

export const NOT_OUR_CODE = /(?:^|\/)(?:node_modules|vendor|third_party|fixtures|__fixtures__|testdata)\//;

/** Tested against a line without its indent. Each matches once for a test. */
export const TEST_CASE = anyOf(
  /^(?:await )?[xf]?(?:it|test|specify|scenario)(?:\.(?!step|describe|before|after|use)\w+){0,3}(?: ?\(| ['"]|`)/,
  /^(?:async )?def test/,
  /^func (?:Test|Fuzz|test)\w/,
  /^(?:public )?function test/,
  /^#\[(?:\w+::)?test\b/,
  /^@(?:Test|ParameterizedTest|test)\b/,
  /^\[(?:Fact|Theory|Test|TestMethod)\b/,
  /^TEST(?:_F|_P|_CASE)?\(/,
);

/** Tested against a line of a test file, without its indent and its strings. */
export const SKIP = anyOf(
  /(?<![\w.])(?:it|test|describe|suite|context|specify)(?:\.\w+){0,2}\.(?:skip|skipIf|todo|only|fixme|fails|failing)\b/,
  /^(?:x(?:it|test|describe|context|specify)|fit|fdescribe)(?: ?\(| ['"])/,
  /(?<![\w.])(?:t|b|this|ctx|context|self)\.(?:[sS]kip|Skipf|SkipNow|skipTest|todo)\(/,
  /(?<![\w.])(?:it|test|describe|suite)\(.{0,200}\{ ?(?:skip|todo|only): ?(?!false)\S/,
  /\bpytest\.(?:mark\.)?(?:skip|skipif|xfail|importorskip)\b/,
  /^@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b/,
  /^@(?:Disabled\w*|Ignore)\b|^@(?:module)?tag :skip/,
  /^\[Ignore\b|^\[(?:Fact|Theory)\(Skip\b/,
  /^(?:skip|pending)(?:$| ['"]|\(['"])/,
  /\b(?:markTestSkipped|markTestIncomplete|XCTSkip\w*|GTEST_SKIP)\(/,
  /^TEST(?:_F|_P)?\(.{0,200}\bDISABLED_/,
);

/** Rust keeps its tests beside the code. */
export const RUST_SKIP = /^#\[ignore\b/;

/** Tested against a line without its strings. */
export const SUPPRESSION = anyOf(
  /(?:\/\/|\/\*|<!--) ?(?:(?:es|ox|style)lint-disable|tslint:disable|biome-ignore|deno-lint-ignore|@ts-(?:ignore|nocheck|expect-error))/,
  /(?:\/\/|\/\*) ?(?:(?:istanbul|c8|v8) ignore|nolint\b|NOLINT|NOSONAR|lint:ignore|swiftlint:disable|phpcs:(?:ignore|disable)|@phpstan-ignore|ignore(?:_for_file)?: \w+_\w)/,
  /# ?(?:(?:ruff: |flake8: )?noqa|nosec\b|(?:type|pyright|mypy): ?ignore|pylint: ?disable|pragma: no cover|rubocop:(?:disable|todo)|shellcheck disable)/,
  /(?:#|\/\/) ?nosemgrep/,
  /^#!?\[allow\(|^@Suppress(?:Warnings|Lint)?\(|^\[SuppressMessage|^#pragma (?:warning ?\(?disable|\w+ diagnostic ignored)/,
);

export const CI_CONFIG = anyOf(
  WORKFLOW_FILES,
  /^\.(?:circleci|buildkite|ci|woodpecker|husky|githooks)\//,
  /^(?:\.gitlab-ci|\.travis|\.drone|\.?appveyor|azure-pipelines|bitbucket-pipelines|\.?codecov|\.?lefthook)\.ya?ml$/,
  /(?:^|\/)Jenkinsfile$/,
  // A test runner's settings decide which tests run.
  /(?:^|\/)(?:vitest|jest|playwright|cypress|karma|ava)\.(?:config|conf|workspace)\.\w+$/,
  /(?:^|\/)(?:\.mocharc(?:\.\w+)?|\.?pytest\.ini|\.rspec|phpunit\.xml(?:\.dist)?)$/,
);

export const LINT_CONFIG = anyOf(
  /(?:^|\/)\.(?:eslint|prettier|stylelint|oxlint|markdownlint)(?:rc|ignore)?(?:\.\w+)?$/,
  /(?:^|\/)(?:eslint|prettier|stylelint)\.config\.\w+$/,
  /(?:^|\/)(?:biome\.jsonc?|tslint\.json|pyrightconfig\.json|\.?mypy\.ini|\.?pylintrc|\.flake8|\.?(?:ruff|clippy|rustfmt)\.toml)$/,
  /(?:^|\/)(?:\.(?:golangci|rubocop|rubocop_todo|swiftlint|pre-commit-config)\.\w+|\.clang-tidy|\.shellcheckrc|phpstan\.neon|checkstyle\.xml|detekt\.yml)$/,
);

export const AGENT_CONFIG = anyOf(...AGENT_FILES);

export const REVIEW_BOT_CONFIG = anyOf(
  ...KNOWN_BOTS.flatMap(({ config }) => config ?? []),
  OTHER_BOTS_CONFIG,
);

/** Files that hold much else: only a change to these lines touches the checks. */
export const CHECK_SETTINGS = [
  {
    kind: 'changes-ci',
    file: /(?:^|\/)package\.json$/,
    line: /^"(?:test|lint|check|typecheck|ci)(?::[\w:-]+)?": ?"/,
  },
  {
    kind: 'changes-ci',
    file: /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    line: /^(?:addopts|testpaths|norecursedirs|python_files) ?=/,
  },
  {
    kind: 'changes-lint-config',
    file: /(?:^|\/)tsconfig[\w.-]*\.json$/,
    line: /^"(?:strict\w*|no(?:Implicit|Unchecked|Unused|Check)\w*)":/,
  },
  {
    kind: 'changes-lint-config',
    file: /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    line: /^(?:(?:extend-)?(?:ignore|select)|ignore_errors|disable|strict|fail[_-]under) ?=/,
  },
] as const;
