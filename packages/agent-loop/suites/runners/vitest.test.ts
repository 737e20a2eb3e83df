import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commands, createBranch, HOLLOW, NO_TEST, SHOWN, SHOWN_ZEROED } from '../../test/proof/branch.ts';

const vitest = realpathSync(new URL('../../../../node_modules/vitest', import.meta.url));
const config = { install: `mkdir node_modules && ln -s ${vitest} node_modules/vitest` };
const RUN = 'node node_modules/vitest/vitest.mjs run';
const base = {
  'package.json': '{ "type": "module" }',
  'src/greet.ts': "export const greet = (): string => 'helo';\n",
};
const testOf = (name: string, body: string) =>
  `import { expect, test } from 'vitest';\nimport { ${name} } from './${name}.ts';\ntest('works', () => {\n  ${body}\n});\n`;

test('vitest: a snapshot goes to the base with its test, and a filter that skips all is refuted', async () => {
  const change = {
    'src/greet.ts': "export const greet = (): string => 'hello';\n",
    'src/greet.test.ts': testOf('greet', 'expect(greet()).toMatchSnapshot();'),
    'src/__snapshots__/greet.test.ts.snap': '// Vitest Snapshot v1\n\nexports[`works 1`] = `"hello"`;\n',
  };
  const { verdicts } = await createBranch({ config, base, change }).prove(
    ...commands(RUN, `${RUN} -t nothing`),
  );
  expect(verdicts).toEqual([SHOWN, NO_TEST]);
});

test.each([
  ["expect(slug('a b')).toBe('a-b');", SHOWN_ZEROED],
  ["expect(typeof slug('a b')).toBe('string');", HOLLOW],
])('vitest, on a new TypeScript file: %s', async (body, verdict) => {
  const change = {
    'src/slug.ts':
      "export function slug<T extends string>(text: T): string {\n  return text.replaceAll(' ', '-');\n}\n",
    'src/slug.test.ts': testOf('slug', body),
  };
  expect((await createBranch({ config, base, change }).prove(...commands(RUN))).verdicts).toEqual([verdict]);
});
