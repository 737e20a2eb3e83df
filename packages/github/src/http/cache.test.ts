import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStub } from '../stub-server.ts';
import { pruneCache } from './cache.ts';

const entriesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => /^\w{32}$/.test(name))
    .map((name) => join(folder, name));

test('a second process gets a 304, another token does not, and a change shows at once', async () => {
  const labels = [{ name: 'bug' }];
  const stub = await startStub({ labels });
  await stub.connect().labels();
  expect(await stub.connect().labels()).toEqual(['bug']);
  await stub.connect({ token: 'another' }).labels();
  labels.push({ name: 'docs' });
  expect(await stub.connect().labels()).toEqual(['bug', 'docs']);
  expect(stub.asked.map(({ status }) => status)).toEqual([200, 304, 200, 200]);
});

test('entries are private and do not hold the token', async () => {
  const stub = await startStub({ labels: [] });
  await stub.connect().labels();
  const [entry] = entriesIn(stub.cacheFolder);
  expect(statSync(stub.cacheFolder).mode & 0o777).toBe(0o700);
  expect(statSync(entry).mode & 0o777).toBe(0o600);
  expect(entry + readFileSync(entry, 'utf8')).not.toContain('stub-token');
});

test.each([
  ['emptied', () => ''],
  ['cut short', (text) => text.slice(0, -3)],
  ['changed', (text) => text.replace('bug', 'bag')],
  ['of a later version', (text) => text.replace('"version":1', '"version":2')],
])('an entry that is %s is ignored', async (_, damage) => {
  const stub = await startStub({ labels: [{ name: 'bug' }] });
  await stub.connect().labels();
  const [entry] = entriesIn(stub.cacheFolder);
  writeFileSync(entry, damage(readFileSync(entry, 'utf8')));
  expect(await stub.connect().labels()).toEqual(['bug']);
  expect(stub.asked[1].status).toBe(200);
});

test('a cache folder that cannot be made costs a warning and nothing else', async () => {
  const stub = await startStub({ labels: [{ name: 'bug' }] });
  writeFileSync(stub.cacheFolder, '');
  expect(await stub.connect().labels()).toEqual(['bug']);
  expect(stub.reports.map(({ event }) => event)).toEqual(['no-cache']);
});

test('pruning removes what is old, then the oldest past the size, and only our own files', async () => {
  const stub = await startStub({});
  stub.connect();
  function put(name, daysOld) {
    const path = join(stub.cacheFolder, name);
    const time = new Date(Date.now() - daysOld * 86_400_000);
    writeFileSync(path, 'x'.repeat(100));
    utimesSync(path, time, time);
  }
  const [fresh, older, stale] = ['a', 'b', 'c'].map((letter) => letter.repeat(32));
  put(fresh, 0);
  put(older, 2);
  put(stale, 8);
  put('notes.txt', 99);
  await pruneCache(stub.cacheFolder);
  await pruneCache(stub.cacheFolder, 150);
  expect(readdirSync(stub.cacheFolder).sort()).toEqual([fresh, older, 'notes.txt', 'pruned']);
  rmSync(join(stub.cacheFolder, 'pruned'));
  await pruneCache(stub.cacheFolder, 150);
  expect(readdirSync(stub.cacheFolder).sort()).toEqual([fresh, 'notes.txt', 'pruned']);
});
