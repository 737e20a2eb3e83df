import type { Options } from 'tsup';

const shared: Options = { format: 'esm', target: 'node20', platform: 'node', silent: true };

/** A package that others import: its dependencies stay imports. */
export function library(entry: Options['entry']): Options {
  return { ...shared, entry, clean: true };
}

/** An `agent-loop` command with everything inside it, so that one tarball installs alone. */
export function command(): Options[] {
  const bundle: Options = {
    ...shared,
    outDir: 'dist/bin',
    noExternal: [/.*/],
    esbuildOptions(options) {
      options.conditions = ['@agent-loop/source', 'module'];
    },
  };
  return [
    {
      ...bundle,
      entry: { cli: 'src/bin.ts' },
      splitting: true,
      shims: true,
      // CommonJS libraries inside an ES module still call require().
      banner: {
        js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
      },
    },
    // The guard runs before every shell command, and Node starts CommonJS faster.
    { ...bundle, entry: { guard: '../../packages/runtime/src/guard/main.ts' }, format: 'cjs', minify: true },
  ];
}
