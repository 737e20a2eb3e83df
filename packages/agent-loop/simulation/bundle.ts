import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const CORE = fileURLToPath(new URL('../../core/src/', import.meta.url));

/** A change to core's source. It names no file, so that it outlives a move, and must fit exactly one. */
export interface Edit {
  from: string;
  to: string;
}

/** Pure functions of text, which histories ask the same things millions of times. The copy keeps their answers. */
const REMEMBERED = [
  'hashText',
  'readMarker',
  'closedIssues',
  'visibleText',
  'parseConfig',
  'agentSentence',
  'agentText',
].map(
  (name): Edit => ({
    from: `export function ${name}(`,
    to: `const ${name}Answers = new Map();
      export function ${name}(text, ...more) {
        const known = ${name}Answers.get(text);
        const rest = more.length === 0 ? '' : JSON.stringify(more);
        if (known?.rest === rest) return known.answer;
        if (${name}Answers.size > 2000) ${name}Answers.clear();
        const answer = ${name}Afresh(text, ...more);
        ${name}Answers.set(text, { rest, answer });
        return answer;
      }
      function ${name}Afresh(`,
  }),
);

/** Builds the simulator from the present source, with these edits made to the copy. */
export async function bundleSimulator(outfile: string, edits: readonly Edit[] = []): Promise<void> {
  await build({
    entryPoints: [fileURLToPath(new URL('../../testkit/src/simulation/simulate.ts', import.meta.url))],
    outfile,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    conditions: ['@agent-loop/source'],
    plugins: [applying([...edits, ...REMEMBERED])],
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
