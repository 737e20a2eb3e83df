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
  },
};

/** A package that others import: its dependencies stay imports. */
export function library(entry: Options['entry']): Options {
  return { ...shared, entry, clean: true, dts: { compilerOptions: { ignoreDeprecations: '6.0' } } };
}

/** An `agent-loop` command with everything inside it, so that one tarball installs alone. */
export function command(): Options[] {
  const cli: Options = {
    ...selfContained,
    entry: { cli: 'src/bin.ts' },
    outDir: 'dist/bin',
    clean: true,
    splitting: true,
    shims: true,
    // CommonJS libraries inside an ES module still call require().
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
  };
  // The guard runs before every shell command, and Node starts CommonJS faster.
  const guard: Options = {
    ...selfContained,
    entry: ['../../packages/runtime/src/guard/load.ts', '../../packages/runtime/src/guard/main.ts'],
    outDir: 'dist/guard',
    clean: true,
    format: 'cjs',
    minify: true,
    onSuccess: async () => compileGuard(),
  };
  return [cli, guard];
}

/** An adapter is a command, and a library that needs nothing installed beside it. */
export function adapter(): Options[] {
  const exported = { ...library(['src/index.ts']), ...selfContained, clean: ['!bin/**', '!guard/**'] };
  return [exported, ...command()];
}

function compileGuard(): void {
  const line = `cd src && A=1 npm test 2>&1 | tail -20; git status; bash -c 'echo "$A at $(date)"'`;
  const input = JSON.stringify({ cwd: tmpdir(), tool_name: 'Bash', tool_input: { command: line } });
  execFileSync(process.execPath, ['dist/guard/load.cjs', '--save-compiled'], { input });
}
