import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Answer, inTurn, startStub } from '../stub-server.ts';
import { createPace } from './pace.ts';

const START = Date.parse('2026-01-01T00:00:00Z');
const quota = (remaining, resetInSeconds) => ({
  'x-ratelimit-limit': '5000',
  'x-ratelimit-remaining': String(remaining),
  'x-ratelimit-reset': String(START / 1000 + resetInSeconds),
});
const inSeconds = (sleeps) => sleeps.map((ms) => Math.round(ms / 1000));

describe('requests', () => {
  test('carry the token and a pinned version, and take gzip', async () => {
    const stub = await startStub({
      labels: new Answer(200, gzipSync('[{"name":"ü"}]'), { 'content-encoding': 'gzip' }),
    });
    expect(await stub.connect().labels()).toEqual(['ü']);
    expect(await stub.connect().labels()).toEqual(['ü']);
    expect(stub.asked[0].headers).toMatchObject({
      authorization: 'token stub-token',
      'x-github-api-version': '2022-11-28',
    });
  });

  test('share an identical read, and bound how many are in flight', async () => {
    const numbers = Array.from({ length: 60 }, (_, index) => index + 1);
    let open = 0;
    let most = 0;
    async function slowly() {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 20));
      open--;
      return new Answer(404);
    }
    const stub = await startStub(Object.fromEntries(numbers.map((number) => [`issues/${number}`, slowly])));
    const forge = stub.connect();
    await Promise.all([...numbers, ...numbers].map(forge.stateOf));
    expect(stub.asked).toHaveLength(60);
    expect(most).toBeLessThanOrEqual(24);
  });

  test('retry a failing read briefly, then give up as transient', async () => {
    const stub = await startStub({ labels: inTurn(new Answer(502), []), milestones: new Answer(503) });
    expect(await stub.connect().labels()).toEqual([]);
    await expect(stub.connect().openMilestones()).rejects.toMatchObject({ failure: 'transient' });
    expect(stub.asked).toHaveLength(2 + 3);
  });

  test('end at their deadline', async () => {
    const stub = await startStub({ labels: () => new Promise(() => {}) });
    await expect(stub.connect({ deadlineMs: 30 }).labels()).rejects.toThrow(
      /did not answer .* within 0.03 s/,
    );
  });

  test('never take a page that is not the API for an empty list', async () => {
    const stub = await startStub({
      labels: new Answer(200, Buffer.from('<html>'), { 'content-type': 'text/html' }),
    });
    await expect(stub.connect().labels()).rejects.toThrow(/not the JSON/);
  });

  test('follow a renamed repository, also for a write', async () => {
    const stub = await startStub({
      '': new Answer(301, {}, { location: '/repositories/7' }),
      'issues/1/labels': new Answer(307, {}, { location: '/repositories/7/issues/1/labels' }),
      '/repositories/7/issues/1/labels': [],
    });
    await stub.connect().apply({ type: 'add-label', number: 1, label: 'a' });
    expect(stub.asked.at(-1)).toMatchObject({
      status: 200,
      method: 'POST',
      body: '{"labels":["a"]}',
      headers: { authorization: 'token stub-token' },
    });
  });

  test('take neither the token nor a write to another origin', async () => {
    const other = await startStub({
      '/log': new Answer(200, Buffer.from('2026-01-01T00:00:00.0000000Z it broke')),
    });
    const away = new Answer(307, {}, { location: `${other.url}/log` });
    const forge = (await startStub({ 'actions/jobs/5/logs': away, 'issues/1/labels': away })).connect();
    expect(await forge.checkLog({ source: 'run', app: 'github-actions', id: 5, name: 'test' })).toBe(
      'it broke',
    );
    await expect(forge.apply({ type: 'add-label', number: 1, label: 'a' })).rejects.toThrow(/307/);
    expect(other.asked.map(({ method, headers }) => [method, headers.authorization])).toEqual([
      ['GET', undefined],
    ]);
  });

  test('are paced', async () => {
    const { clock } = await startStub({});
    const pace = createPace(1, 1000, clock);
    await Promise.all([pace(), pace(), pace()]);
    expect(clock.now() - START).toBe(2000);
  });
});

describe('refusals', () => {
  test('401 three times is dead credentials', async () => {
    const stub = await startStub({ labels: new Answer(401) });
    await expect(stub.connect().labels()).rejects.toMatchObject({ failure: 'credentials' });
    expect(stub.asked).toHaveLength(3);
  });

  test('403 with quota left is reported with the right that it needs', async () => {
    const headers = { ...quota(4000, 600), 'x-accepted-github-permissions': 'issues=read' };
    const stub = await startStub({ labels: new Answer(403, { message: 'Not accessible' }, headers) });
    await expect(stub.connect().labels()).rejects.toMatchObject({
      failure: 'refused',
      message: expect.stringContaining('issues=read'),
    });
    expect(stub.sleeps).toEqual([]);
  });

  test.each([
    ['retry-after', new Answer(403, {}, { ...quota(0, 3000), 'retry-after': '7' }), 7],
    ['the reset', new Answer(403, {}, quota(0, 20)), 21],
    ['a minute', new Answer(429), 60],
    ['a minute, by its message', new Answer(403, { message: 'a secondary rate limit' }), 60],
  ])('a limit waits for %s', async (_, refusal, seconds) => {
    const stub = await startStub({ labels: inTurn(refusal, []) });
    expect(await stub.connect().labels()).toEqual([]);
    expect(inSeconds(stub.sleeps)).toEqual([seconds]);
  });

  test('a limit that stays backs off, and a long pause is thrown with its end', async () => {
    const stub = await startStub({ labels: new Answer(429) });
    const error = await stub
      .connect()
      .labels()
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ failure: 'transient', retryAt: stub.clock.now() + 120_000 });
    expect(stub.asked).toHaveLength(2);
  });

  test('a limit with no end is not asked for ever', async () => {
    const stub = await startStub({ labels: new Answer(403, {}, { 'retry-after': '0' }) });
    await expect(stub.connect().labels()).rejects.toMatchObject({ failure: 'transient' });
    expect(stub.asked.length).toBeLessThanOrEqual(12);
  });
});

test.each([
  [1000, 0],
  [-2000, 0],
  [60_000, 60_000],
  [-60_000, -60_000],
])('a Date header that is %i ms ahead moves the clock by %i', async (ahead, skew) => {
  const stub = await startStub({
    labels: new Answer(200, [], { date: new Date(START + ahead).toUTCString() }),
  });
  const forge = stub.connect();
  await forge.labels();
  expect(forge.now()).toBe(START + skew);
});
