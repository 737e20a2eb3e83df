import { expect, test } from 'vitest';
import { Answer, startStub } from '../stub-server.ts';

const named = (count) => Array.from({ length: count }, (_, index) => ({ name: `label-${index}` }));
const pageOf = ({ url }) => Number(url.searchParams.get('page') ?? 1);
const linking = (items, next) => new Answer(200, items, { link: `<${next}>; rel="next"` });

test('finds item 101 behind a full page that still answers 304 with no link', async () => {
  const labels = named(100);
  const stub = await startStub({
    labels: (asked) => labels.slice((pageOf(asked) - 1) * 100, pageOf(asked) * 100),
  });
  const forge = stub.connect();
  expect(await forge.labels()).toHaveLength(100);
  labels.push({ name: 'late' });
  expect(await forge.labels()).toHaveLength(101);
  expect(stub.asked.map(({ status }) => status)).toEqual([200, 200, 304, 200]);
});

test('follows a link to another path, and lists a shifted item once', async () => {
  const stub = await startStub({
    labels: ({ url }) => linking(named(3), `${url.origin}/repositories/1/labels?page=2&head=o:branch`),
    '/repositories/1/labels': [{ name: 'label-2' }, { name: 'last' }],
  });
  expect(await stub.connect().labels()).toEqual(['label-0', 'label-1', 'label-2', 'last']);
  expect(stub.asked[1].url.searchParams.get('head')).toBe('o:branch');
});

test('stops when a server ignores paging', async () => {
  expect(await (await startStub({ labels: named(100) })).connect().labels()).toHaveLength(100);
});

test.each([
  ['is missing', '/gone'],
  ['is the same page', '/repos/o/r/labels?per_page=100'],
  ['repeats the page', '/repos/o/r/labels?page=2'],
])('a next page that %s is an error', async (_, next) => {
  const stub = await startStub({ labels: linking(named(2), next) });
  await expect(stub.connect().labels()).rejects.toThrow(/cannot be read to its end/);
});

test('a next page on another origin is an error, and gets no request', async () => {
  const other = await startStub({ labels: [] });
  const stub = await startStub({ labels: linking(named(2), `${other.url}/repos/o/r/labels`) });
  await expect(stub.connect().labels()).rejects.toThrow(/another server/);
  expect(other.asked).toEqual([]);
});

test('checks that fall short of their own count are unreadable', async () => {
  const stub = await startStub({
    'commits/abc/status': { total_count: 0, statuses: [] },
    'commits/abc/check-runs': {
      total_count: 2,
      check_runs: [{ id: 1, status: 'completed', conclusion: 'success' }],
    },
  });
  expect(await stub.connect().checks('abc')).toBeNull();
});
