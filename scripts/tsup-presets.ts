import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import type { Options } from 'tsup';

const shared: Options = { format: 'esm', target: 'node20', platform: 'node', silent: true };

/** Reads the other packages' sources, so that no build waits for another. */
const selfContained: Options = {
  ...shared,
  noExternal: [/.*/],
  esbuildOptions(options) {
    options.conditions = ['@agent-loop/source', 'module'];
    // The CommonJS build of jsonc-parser loads its parts in a way that a bundler cannot follow.
    options.mainFields = ['module', 'main'];
    // A script that the loader compiles can only `require`.
    options.supported = { 'dynamic-import': false };
  },
};

/** A package that others import: its dependencies stay imports. */
export function library(entry: Options['entry']): Options {
  return { ...shared, entry, clean: true, dts: { compilerOptions: { ignoreDeprecations: '6.0' } } };
}

/** An `agent-loop` command with everything inside it, so that one tarball installs alone. */
export function command(): Options[] {
  const line = `cd src && A=1 npm test 2>&1 | tail -20; git status; bash -c 'echo "$A at $(date)"'`;
  const hook = JSON.stringify({ cwd: tmpdir(), tool_name: 'Bash', tool_input: { command: line } });
  return [
    { ...program('src/bin.ts', 'dist/bin', { args: ['--help'] }), shims: true, minifyWhitespace: true },
    // The guard runs before every shell command, so it loads nothing else.
    { ...program('../../packages/runtime/src/guard/main.ts', 'dist/guard', { input: hook }), minify: true },
    boardPage(),
  ];
}

/** The board's page, in files of its own, so that no other command loads it. */
export function boardPage(): Options {
  return {
    entry: { main: '../../packages/board/src/page/main.tsx' },
    outDir: 'dist/page',
    tsconfig: '../../packages/board/src/page/tsconfig.json',
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    env: { NODE_ENV: 'production' },
    noExternal: [/.*/],
    clean: true,
    minify: true,
    silent: true,
  };
}

/** An adapter is a command, and a library that needs nothing installed beside it. */
export function adapter(): Options[] {
  const exported = {
    ...library(['src/index.ts']),
    ...selfContained,
    clean: ['!bin/**', '!guard/**', '!page/**'],
  };
  return [exported, ...command()];
}

/** One CommonJS file, which Node starts fastest, with its loader and the code that a sample run compiles. */
function program(main: string, outDir: string, sample: { args?: string[]; input?: string }): Options {
  const compile = `process.on('exit', require('./${outDir}/load.cjs').saveCompiled)`;
  const args = ['--eval', compile, '--', 'agent-loop', ...(sample.args ?? [])];
  return {
    ...selfContained,
    entry: { main, load: '../../scripts/load.ts' },
    outDir,
    clean: true,
    format: 'cjs',
    onSuccess: async () => void execFileSync(process.execPath, args, { input: sample.input }),
  };
}
