import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../architecture/sources.ts';
import { PAGES, readPage } from './pages.ts';

function linksOf({ path, text }) {
  const prose = text.replace(/^```[\s\S]*?^```/gm, '').replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    from: path,
    to: file ? join(dirname(path), file) : path,
    anchor,
  }));
}

function anchorsOf(path) {
  return [...readPage(path).text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a file, and to a heading that it has', () => {
  const broken = PAGES.flatMap(linksOf).filter(
    ({ to, anchor }) => !existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const linked = linksOf(readPage('README.md')).map(({ to }) => to);
  expect(
    PAGES.map(({ path }) => path).filter((path) => /^docs/.test(path) && !linked.includes(path)),
  ).toEqual([]);
});
