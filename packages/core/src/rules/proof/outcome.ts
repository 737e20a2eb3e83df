// What a run came to, read from its exit code and from what the common test runners print.
import type { CommandResult } from '../../ports/workspace.ts';

export interface CheckRun extends Pick<CommandResult, 'exitCode' | 'timedOut' | 'output'> {
  durationMs: number;
  /** False when the install or `pre-gate` failed in that tree. */
  isSetUp: boolean;
}

export type RunOutcome =
  | 'passed'
  | 'failed'
  | 'no-test'
  | 'timed-out'
  | 'not-started'
  | 'not-set-up'
  /** A module, an export or a script is not there. */
  | 'not-loaded'
  /** A compiler or a linter refused. */
  | 'not-built';

function anyLine(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
}

const RAN_NO_TEST = anyLine(
  /^[#ℹ] pass +0$/,
  /^No tests? (?:files )?found|^Error: No test files found|^Could not find '/,
  /^ *Tests:? +(?:\d+ (?:skipped|todo)[ ,|]*)+(?:\(\d+\)|\d+ total)$/,
  /^ *0 passing|^Ran 0 tests|^0 examples, 0 failures/,
  /^=* ?(?:no tests ran|(?:\d+ (?:deselected|skipped|warnings?),? )+)\s?in [\d.]+s/,
  /\[no test(?:s to run| files)\]$/,
  /^test result: ok\. 0 passed/,
);

const RAN_A_TEST = anyLine(
  /^[#ℹ] (?:pass|fail) +[1-9]/,
  /\b[1-9]\d* (?:passed|passing|failed|failing|errors? in|examples?,)/,
  /^Ran [1-9]\d* test/,
  /^ok[ \t]+\S+\t(?!.*\[no tests to run\])|^--- FAIL|^FAIL\t/,
  /^\[earlier output was cut\]/,
);

const ASSERTION_FAILED = anyLine(
  /\bAssertionError\b|\bERR_ASSERTION\b|^E +(?:assert |Failed: DID NOT)/,
  /^ *(?:Error: )?expect\(\w+\)\.|Snapshot .* mismatched/,
  /^ *--- FAIL: |^test result: FAILED|^ +operator: (?!error|doesNotThrow)\w+$/,
);

const NOT_LOADED = anyLine(
  /Cannot find (?:module|package)|MODULE_NOT_FOUND|ERR_PACKAGE_(?:PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)/,
  /does not provide an export named|Named export .* not found|Failed to (?:load url|resolve (?:import|entry))/,
  /Test suite failed to run|Failed Suites \d/,
  /Missing script|ERR_PNPM_\w*NO_SCRIPT|no test specified|No rule to make target|No projects matched/,
  /\b(?:ModuleNotFound|Import|Load)Error\b|No module named|ERROR collecting|errors? during collection|can't open file/,
  /\[setup failed\]|no required module provides|no (?:non-test )?Go files|no test target named/,
  /^(?:\S*\/)?(?:ba|da)?sh: .*(?:not found|No such file|[Cc]an(?:not|'t) open)/,
);

const NOT_BUILT = anyLine(
  /\berror TS\d+|\[build failed\]|^error: could not compile|^error\[E\d+\]|COMPILATION ERROR|Compilation failed/,
  /^\S+\.go:\d+:\d+: |^\S+:\d+:\d+: (?:fatal )?error: |undefined reference to/,
  /^✖ \d+ problems?|Code style issues|^Found \d+ errors?|^[Ww]ould reformat/,
);

const MISSING_NAME =
  /([\w$]+)\)? is not (?:a function|a constructor|defined)|(?:has no attribute|name) '(\w+)'|undefined method [`'](\w+)/g;

const CRASHED_FILE = /^ *exitCode: [1-9]|^ *'test failed'$/m;

export function outcomeOf({ exitCode, timedOut, output, isSetUp }: CheckRun): RunOutcome {
  if (timedOut) return 'timed-out';
  const ranNoTest = RAN_NO_TEST.test(output) && !RAN_A_TEST.test(output);
  if (exitCode === 0) return ranNoTest ? 'no-test' : 'passed';
  if (failsAnAssertion(output)) return 'failed';
  if (!isSetUp) return 'not-set-up';
  if (exitCode === 126 || exitCode === 127) return 'not-started';
  if (NOT_LOADED.test(output)) return 'not-loaded';
  if (NOT_BUILT.test(output)) return 'not-built';
  return ranNoTest ? 'no-test' : 'failed';
}

/** "It does not throw" fails for a function that is missing too, so it does not count. */
export function failsAnAssertion(output: string): boolean {
  return ASSERTION_FAILED.test(output) && !/unwanted (?:exception|rejection)|to not throw/.test(output);
}

/** The functions and classes that a run called and did not find. */
export function missingNames(output: string): string[] {
  return [...output.matchAll(MISSING_NAME)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
}

/** Whether `node --test` lost a whole file, as it does when a module throws while it loads. */
export function crashedAFile(output: string): boolean {
  return CRASHED_FILE.test(output) && !failsAnAssertion(output);
}

/** Whether it lacks a package that an install would fetch, and no file of the project. */
export function lacksAPackage(output: string): boolean {
  return /Cannot find (?:module|package) '(?![./#])|No module named/.test(output);
}
