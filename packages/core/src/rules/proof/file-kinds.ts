import { CODE_FILE, TEST_FILE } from '../findings/flag-patterns.ts';

/** `test` takes in fixtures, snapshots, helpers and a runner's settings. */
export type FileKind = 'test' | 'docs-or-config' | 'source';

const TEST_SUPPORT = [
  /(?:^|\/)(?:_*(?:fixtures?|snapshots?|mocks|goldens?|cassettes)_*|test[_-]?(?:data|utils?|helpers?|support))\//i,
  /(?:^|[/._-])(?:test[_-]?(?:utils?|helpers?|setup)|setup[_-]?tests?|fixtures?)\.\w+$/i,
  /\.(?:snap|snapshot|ambr|golden|test-d\.ts)$/,
  /(?:^|\/)(?:(?:vitest|jest|playwright|ava)\.(?:config|workspace|setup)\.\w+|\.mocharc[.\w]*|\.?pytest\.ini)$/,
];

const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|\.npmrc|[\w.-]+\.lockb?|go\.(?:mod|sum|work)|Cargo\.toml|pyproject\.toml|setup\.(?:py|cfg)|[\w-]*requirements[\w/.-]*\.txt|Pipfile|Gemfile|composer\.json)$/;

const DOCS_OR_CONFIG = [
  MANIFEST,
  /\.(?:mdx?|markdown|rst|adoc|txt|json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml|example|svg|png|jpe?g|gif|ico|pdf)$/i,
  /^(?:docs?|\.[^/]+)\//,
  /(?:^|\/)(?:\.[^/]+|[A-Z][A-Z_-]+|Makefile|Dockerfile[.\w]*|[^/]+\.config\.[cm]?[jt]s)$/,
];

export function kindOfFile(path: string): FileKind {
  if (TEST_FILE.test(path) || TEST_SUPPORT.some((pattern) => pattern.test(path))) return 'test';
  return DOCS_OR_CONFIG.some((pattern) => pattern.test(path)) ? 'docs-or-config' : 'source';
}

/** Whether it says what an install fetches. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** Whether a runner takes it for a file of tests, by its name, and not for a helper or a fixture. */
export function holdsTestCases(path: string): boolean {
  const isSupport = TEST_SUPPORT.some((pattern) => pattern.test(path));
  return (
    CODE_FILE.test(path) &&
    !isSupport &&
    !/(?:conftest|helpers?|utils?|common|support|__init__|mod)\.\w+$/.test(path)
  );
}
