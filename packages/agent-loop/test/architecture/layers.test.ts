import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { importsOf, isTest, type Source, sourcesUnder } from './sources.ts';

const CORE = 'packages/core/src/';
/** Each imports only from those before it. */
const LAYERS = ['model', 'ports', 'rules', 'tasks', 'engine', 'work', 'loops', 'views'];

type Edge = [from: string, to: string];

/** Every import between two of core's files, as paths inside core. */
function edgesOf(sources: Source[]): Edge[] {
  return sources.flatMap((source) =>
    importsOf(source)
      .filter(({ specifier }) => specifier.startsWith('.'))
      .map(({ specifier }) => [source.path, posix.join(posix.dirname(source.path), specifier)])
      .map((paths) => paths.map((path) => path.slice(CORE.length)) as Edge),
  );
}

const layerOf = (path: string): number => LAYERS.indexOf(path.split('/')[0]);
const folderOf = (path: string): string => posix.dirname(path).split('/', 2).join('/');

function isUpward([from, to]: Edge): boolean {
  return layerOf(from) === -1 || layerOf(to) === -1 || layerOf(to) > layerOf(from);
}

function joinsTwoLoops([from, to]: Edge): boolean {
  return [from, to].every((path) => path.startsWith('loops/')) && folderOf(from) !== folderOf(to);
}

/** The imports between sub-folders that lead back to where they start. A layer's own files are no sub-folder. */
function inCycles(edges: Edge[]): Edge[] {
  const between = edges.filter(
    (edge) => folderOf(edge[0]) !== folderOf(edge[1]) && edge.every((path) => folderOf(path).includes('/')),
  );
  function leadsBack([from, to]: Edge): boolean {
    const reached = new Set([folderOf(to)]);
    for (const folder of reached) {
      for (const [start, end] of between) if (folderOf(start) === folder) reached.add(folderOf(end));
    }
    return reached.has(folderOf(from));
  }
  return between.filter(leadsBack);
}

const edges = edgesOf(
  sourcesUnder('packages/core/src').filter(({ path }) => !/src\/(index|internal)\.ts$/.test(path)),
);

test("core's folders import in one direction", () => {
  expect(edges.length).toBeGreaterThan(500);
  expect(edges.filter(isUpward)).toEqual([]);
  expect(inCycles(edges.filter(([from]) => !isTest(from)))).toEqual([]);
});

test('no loop imports another', () => {
  expect(edges.filter(joinsTwoLoops)).toEqual([]);
});

test('the checks see an import from above, a folder of no layer, a cycle and two loops joined', () => {
  const importing = (path: string, target: string): Edge[] =>
    edgesOf([{ path: CORE + path, text: `import type { A } from '${target}';` }]);
  expect(importing('rules/text/a.ts', '../../tasks/b.ts').filter(isUpward)).toHaveLength(1);
  expect(importing('extra/a.ts', '../model/b.ts').filter(isUpward)).toHaveLength(1);
  expect(importing('loops/one/a.ts', '../two/b.ts').filter(joinsTwoLoops)).toHaveLength(1);
  const ring = ['b', 'c', 'a'].flatMap((to, at) => importing(`rules/${'abc'[at]}/x.ts`, `../${to}/y.ts`));
  expect(inCycles(ring)).toHaveLength(3);
  expect(inCycles(ring.slice(1))).toEqual([]);
});
