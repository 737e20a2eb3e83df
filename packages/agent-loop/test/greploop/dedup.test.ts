import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchFindings } from '@agent-loop/core';
import { EMPTY_LEDGER, readLineMap, recordFix } from '@agent-loop/core/internal';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';

const folder = mkdtempSync(join(tmpdir(), 'agent-loop-dedup-'));
const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env, encoding: 'utf8' });
git('init', '--quiet', '--initial-branch=main');
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const PATHS = ['a.js', 'b/a.js', 'with space.js', 'naïve "quoted".js'];
/** Lines that look like parts of a diff once they have their sign. */
const OPENINGS = ['', '-- a/', '++ b/', '@@ -1 +1 @@ ', '\\ ', 'diff --git '];

const changes = fc.record({
  edits: fc.array(fc.constantFrom('keep', 'keep', 'keep', 'keep', 'drop', 'replace', 'insert'), {
    minLength: 8,
    maxLength: 40,
    size: 'max',
  }),
  from: fc.constantFrom(...PATHS),
  to: fc.constantFrom(...PATHS),
  context: fc.constantFrom(0, 1, 3),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  endsInNewline: fc.boolean(),
});

/** Every line is unique, so where it went can be read off the files, without the diff. */
function commitChange({ edits, from, to, context, lineEnd, endsInNewline }) {
  const before = edits.map(
    (_, index) => `${OPENINGS[index % OPENINGS.length]}a line that is long enough to tell, ${index}`,
  );
  const after = before.flatMap((line, index) => {
    const fresh = [`new ${index}`, `newer ${index}`];
    return { keep: [line], drop: [], replace: fresh, insert: [...fresh, line] }[edits[index]];
  });
  const trees = [
    [from, before],
    [to, after],
  ].map(([path, lines]) => {
    const text = [...lines, 'the last line'].join(lineEnd) + (endsInNewline ? lineEnd : '');
    writeFiles(folder, { ...Object.fromEntries(PATHS.map((each) => [each, null])), [path]: text });
    git('add', '--all');
    return git('write-tree').trim();
  });
  return { before, after, diff: git('diff', '-M1%', `-U${context}`, ...trees) };
}

const at = (path: string, line: number) => ({
  path,
  startLine: line,
  endLine: line,
  body: 'The counter overflows here.',
});

test('findings follow real git diffs, and exactly the added lines count as added', () => {
  const property = fc.property(changes, (change) => {
    const { before, after, diff } = commitChange(change);
    const kept = before.filter((line) => after.includes(line));
    const earlier = kept.map((line) => at(change.from, before.indexOf(line) + 1));
    const current = kept.map((line) => at(change.to, after.indexOf(line) + 1));
    expect(matchFindings(earlier, current, diff)).toEqual(kept.map((_, index) => index));

    const fresh = after.flatMap((line, index) => (before.includes(line) ? [] : [index + 1]));
    expect(
      matchFindings(
        earlier,
        fresh.map((line) => at(change.to, line)),
        diff,
      ),
    ).toEqual(fresh.map(() => null));
    const linesOf = (spans) =>
      spans.flatMap(({ startLine, endLine }) =>
        Array.from({ length: endLine - startLine + 1 }, (_, index) => startLine + index),
      );
    expect(linesOf(recordFix(EMPTY_LEDGER, { commit: 'c', diff }).ownLines)).toEqual(fresh);

    const lineMap = readLineMap(diff);
    const whole = { path: change.from, startLine: 1, endLine: before.length };
    expect(linesOf(lineMap.survivors(whole))).toEqual(current.map(({ startLine }) => startLine));
    before.forEach((line, index) => {
      const span = at(change.from, index + 1);
      expect(lineMap.touches(span)).toBe(!after.includes(line));
      if (change.edits[index] !== 'replace') return;
      expect(matchFindings([span], [at(change.to, after.indexOf(`newer ${index}`) + 1)], diff)).toEqual([0]);
    });
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
