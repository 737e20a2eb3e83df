import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { read, temporaryFolder, write } from '../../test/project.ts';
import { homeFolder } from './home.ts';
import { nameOfPart, partOfName } from './key-names.ts';
import { createStore } from './store.ts';

const FORMAT = { version: 1, schema: z.number() };

function open() {
  const home = temporaryFolder();
  const warnings: string[] = [];
  return { home, warnings, store: createStore(home, { report: ({ message }) => warnings.push(message) }) };
}

test('different keys never share a record, and all stay private and inside store/', async () => {
  const { home, store } = open();
  const parts = ['', '..', '../../state', 'A', 'a', 'a.json', 'x'.repeat(400), 'é'];
  const keys = [['a-b', 'c'], ['a', 'b-c'], ['a/b-c'], ['p'], ...parts.map((part) => ['p', part])];
  for (const [index, key] of keys.entries()) await store.write(key, FORMAT, index);
  expect(await Promise.all(keys.map((key) => store.read(key, FORMAT)))).toEqual([...keys.keys()]);
  expect(await store.list(['p'])).toEqual(parts);
  expect(readdirSync(home)).toEqual(['store']);
  expect(['store/p', 'store/p.json'].map((path) => statSync(join(home, path)).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  await store.delete(['p']);
  expect(await store.read(['p'], FORMAT)).toBeNull();
});

test('a name is plain lower case, and gives its part back', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 12 }), (part) => {
    expect(nameOfPart(part)).toMatch(/^[a-z0-9_-]+$/);
    expect(partOfName(nameOfPart(part))).toBe(part);
  });
  fc.assert(property, { seed: 1 });
});

test.each(['{"version":1,', '{"version":1,"key":["a"],"value":"text"}'])('sets %s aside', async (text) => {
  const { home, store, warnings } = open();
  write(home, { 'store/a.json': text });
  expect(await store.read(['a'], FORMAT)).toBeNull();
  expect(read(/kept as (.*)\)/.exec(warnings[0])[1])).toBe(text);
  expect(await store.list([])).toEqual([]);
});

test('a newer record, or a home that cannot be written, is a one-line error', async () => {
  const { home, store } = open();
  await store.write(['a'], { ...FORMAT, version: 2 }, 1);
  await expect(store.read(['a'], FORMAT)).rejects.toThrow('newer agent-loop');
  const underFile = createStore(join(home, 'store/a.json'), { report() {} });
  await expect(underFile.write(['a'], FORMAT, 1)).rejects.toThrow('set AGENT_LOOP_HOME');
});

test('one of many takers gets a lock whose pid now belongs to another process', async () => {
  const { home, store } = open();
  write(home, {
    'store/run.lock/old': JSON.stringify({ version: 1, pid: process.pid, identity: 'earlier' }),
  });
  const attempts = await Promise.allSettled(Array.from({ length: 12 }, () => store.lock(['run'])));
  const winners = attempts.filter(({ status }) => status === 'fulfilled');
  expect(winners).toHaveLength(1);
  await expect(store.lock(['run'])).rejects.toMatchObject({ exitCode: 3, pid: process.pid });
  await winners[0].value();
  await expect(store.lock(['run'])).resolves.toBeTypeOf('function');
});

test.each([
  [undefined, '/u/.agent-loop'],
  [' ', '/u/.agent-loop'],
  ['~/loop', '/u/loop'],
  ['/data/loop/', '/data/loop'],
])('AGENT_LOOP_HOME=%s is %s', (chosen, folder) => {
  expect(homeFolder({ HOME: '/u', AGENT_LOOP_HOME: chosen })).toBe(folder);
});

const ROLE = { version: 1, schema: z.object({ job: z.object({ id: z.string(), role: z.enum(['qa']) }) }) };
const stored = (version, value) => JSON.stringify({ version, key: ['a'], value });

test('a record of an older version is migrated step by step, and never set aside', async () => {
  const { home, store, warnings } = open();
  await store.write(['a'], FORMAT, 2);
  const third = { version: 3, schema: z.array(z.string()), migrations: { 1: String, 2: (text) => [text] } };
  expect(await store.read(['a'], third)).toEqual(['2']);
  await expect(store.read(['a'], { ...third, migrations: {} })).rejects.toThrow('cannot migrate');
  expect([readdirSync(join(home, 'store')), warnings]).toEqual([['a.json'], []]);
});

test.each([
  ['a later version', stored(2, 'anything')],
  ['a later version that is laid out differently', '{"version":2,"key":"a"}'],
  ['a role that we do not know', stored(1, { job: { id: 'j', role: 'planner' } })],
])('a record with %s is neither read as absent nor replaced', async (_, text) => {
  const { home, store } = open();
  write(home, { 'store/a.json': text });
  await expect(store.read(['a'], ROLE)).rejects.toThrow('newer agent-loop');
  await expect(store.write(['a'], ROLE, { job: { id: 'k', role: 'qa' } })).rejects.toThrow(
    'newer agent-loop',
  );
  expect(read(join(home, 'store/a.json'))).toBe(text);
});

test('fields that we do not know outlive our writes, for as long as what they belong to', async () => {
  const { home, store } = open();
  write(home, { 'store/a.json': stored(1, { note: 1, job: { id: 'j', role: 'qa', plan: 2 } }) });
  const onDisk = () => JSON.parse(read(join(home, 'store/a.json'))).value;
  await store.write(['a'], ROLE, await store.read(['a'], ROLE));
  expect(onDisk()).toEqual({ note: 1, job: { id: 'j', role: 'qa', plan: 2 } });
  await store.write(['a'], ROLE, { job: { id: 'k', role: 'qa' } });
  expect(onDisk()).toEqual({ note: 1, job: { id: 'k', role: 'qa' } });
});

test("a newer release's lock is not cleared", async () => {
  const { home, store } = open();
  write(home, { 'store/run.lock/new': '{"version":2,"holder":"elsewhere"}' });
  await expect(store.lock(['run'])).rejects.toThrow('newer agent-loop');
  expect(readdirSync(join(home, 'store/run.lock'))).toEqual(['new']);
});
