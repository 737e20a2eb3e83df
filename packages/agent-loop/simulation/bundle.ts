import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const CORE = new URL('../../core/src/', import.meta.url);

/** A change to one file of core's source. */
export interface Edit {
  file: string;
  from: string;
  to: string;
}

/** Builds the simulator from the present source, with these edits made to the copy. */
export async function bundleSimulator(outfile: string, edits: readonly Edit[] = []): Promise<void> {
  await build({
    entryPoints: [fileURLToPath(new URL('../../testkit/src/simulation/simulate.ts', import.meta.url))],
    outfile,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    conditions: ['@agent-loop/source'],
    plugins: [applying(edits)],
    logLevel: 'silent',
  });
}

function applying(edits: readonly Edit[]): Plugin {
  return {
    name: 'edits',
    setup({ onLoad }) {
      onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        let contents = await readFile(path, 'utf8');
        for (const { file, from, to } of edits) {
          if (fileURLToPath(new URL(file, CORE)) !== path) continue;
          if (!contents.includes(from)) throw new Error(`${file} no longer has the text ${from}`);
          contents = contents.replaceAll(from, to);
        }
        return { contents, loader: 'ts' };
      });
    },
  };
}
