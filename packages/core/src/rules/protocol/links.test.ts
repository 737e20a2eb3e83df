import { expect, test } from 'vitest';
import { closedIssues } from './links.ts';

test.each([
  ['Fixes https://github.com/o/r/issues/7', [7]],
  ['closes: <https://forge.example/O/R/issues/7#issuecomment-9>, resolves GH-8', [7, 8]],
  ['Fixes [the crash](https://github.com/o/r/issues/7)', [7]],
  ['Fixes https://github.com/other/r/issues/7 and see https://github.com/o/r/issues/8', []],
  ['`Fixes https://github.com/o/r/issues/7`', []],
])('%j closes %j', (body, numbers) => expect(closedIssues(body, 'o/r')).toEqual(numbers));
