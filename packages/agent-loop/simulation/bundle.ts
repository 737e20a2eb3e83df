import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const CORE = fileURLToPath(new URL('../../core/src/', import.meta.url));

/** A change to core's source. It names no file, so that it outlives a move, and must fit exactly one. */
export interface Edit {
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
  const applied: Edit[] = [];
  return {
    name: 'edits',
    setup({ onLoad, onEnd }) {
      onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (!path.startsWith(CORE)) return;
        let contents = await readFile(path, 'utf8');
        for (const edit of edits.filter(({ from }) => contents.includes(from))) {
          applied.push(edit);
          contents = contents.replaceAll(edit.from, edit.to);
        }
        return { contents, loader: 'ts' };
      });
      onEnd(() => {
        for (const edit of edits) {
          const files = applied.filter((each) => each === edit).length;
          if (files !== 1) throw new Error(`${files} files of core have the text ${edit.from}`);
        }
      });
    },
  };
}
