import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createStore } from '../state/store.ts';
import { createNotifier } from './notifier.ts';

const URL = 'https://forge.example/acme/widgets/pull/2';
const READY = { id: 'ready 2', event: 'ready', text: 'acme/widgets#2: ready to merge', url: URL };

/** A stand-in service on loopback that answers with these statuses in turn, and then with 200. */
async function setUp(...statuses: number[]) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, type: request.headers['content-type'], body: await readAll(request) });
    const status = statuses.shift() ?? 200;
    if (status === 0) return request.socket.destroy();
    response
      .writeHead(status, { location: '/elsewhere', ...(status === 429 && { 'retry-after': '7' }) })
      .end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const home = mkdtempSync(join(tmpdir(), 'agent-loop-notify-'));
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(home, { recursive: true });
  });
  const address = `http://127.0.0.1:${server.address().port}`;
  const warnings = [];
  const sleeps = [];
  const reporter = { report: ({ message }) => warnings.push(message) };
  const clock = { now: () => 0, sleep: async (ms) => void sleeps.push(ms) };
  return {
    ...{ received, warnings, sleeps, home },
    telegram: {
      AGENT_LOOP_TELEGRAM_API: address,
      AGENT_LOOP_TELEGRAM_TOKEN: ' 1:secret\r',
      AGENT_LOOP_TELEGRAM_CHAT: '-42',
    },
    webhook: { AGENT_LOOP_WEBHOOK_URL: `${address}/hook/secret` },
    /** As a new process would make it. */
    start: (env) => createNotifier({ env, store: createStore(home, reporter), clock, reporter }),
  };
}

test('each channel gets each event once, also from parallel turns and after a restart', async () => {
  const { start, telegram, webhook, received } = await setUp();
  const notifier = start({ ...telegram, ...webhook });
  await Promise.all([notifier.notify(READY), notifier.notify(READY)]);
  await start({ ...telegram, ...webhook }).notify(READY);
  const text = `${READY.text}\n${URL}`;
  expect(received.map(({ path, body }) => [path, JSON.parse(body)])).toEqual([
    ['/bot1:secret/sendMessage', { chat_id: '-42', text }],
    ['/hook/secret', expect.objectContaining({ text, content: text, event: 'ready', url: URL })],
  ]);
});

test('a title stays text: it pings nobody, and holds no terminal escape', async () => {
  const { start, webhook, received } = await setUp();
  await start(webhook).notify({ ...READY, text: '\x1b[2J<!channel> @everyone', url: null });
  expect(JSON.parse(received[0].body)).toMatchObject({
    text: '&lt;!channel&gt; @everyone',
    content: '<!channel> @everyone',
    allowed_mentions: { parse: [] },
  });
});

test("a long text is cut to each service's limit, between characters, and keeps its link", async () => {
  const { start, telegram, webhook, received } = await setUp();
  const long = { ...READY, text: '🙂é'.repeat(5000) };
  await start({ ...telegram, ...webhook }).notify(long);
  await start({ ...webhook, AGENT_LOOP_WEBHOOK_FORMAT: ' Text ' }).notify({ ...long, id: 'another' });
  const texts = [JSON.parse(received[0].body).text, JSON.parse(received[1].body).content, received[2].body];
  expect(received[2].type).toMatch(/^text\/plain/);
  for (const [index, limit] of [4096, 2000, 4000].entries()) {
    expect(limit - Buffer.byteLength(texts[index])).toSatisfy((spare) => spare >= 0 && spare < 4);
    expect(texts[index].replace(/^[🙂é]+/u, '')).toBe(`…\n${URL}`);
  }
});

test('a rate limit and a dropped connection are retried, after the pause that the service asks for', async () => {
  const { start, webhook, received, sleeps, warnings } = await setUp(429, 0);
  await start(webhook).notify(READY);
  expect([received.length, sleeps, warnings]).toEqual([3, [7000, 3000], []]);
});

test('a channel that stays down is reported without its address, and holds up no other', async () => {
  const { start, telegram, webhook, received, warnings } = await setUp(500, 500, 500);
  await start({ ...telegram, ...webhook }).notify(READY);
  expect(warnings).toEqual(['could not notify through Telegram (HTTP 500); check its setting']);
  expect(received.at(-1).path).toBe('/hook/secret');

  await start({ ...telegram, ...webhook }).notify(READY);
  expect(received.slice(4).map(({ path }) => path)).toEqual(['/bot1:secret/sendMessage']);
});

test.each([404, 302])('an answer of %i is reported, and neither retried nor followed', async (status) => {
  const { start, webhook, received, warnings } = await setUp(status);
  await start(webhook).notify(READY);
  expect([received.length, warnings]).toEqual([1, [expect.stringContaining(`HTTP ${status}`)]]);
});

test('the command gets the text as data, and its failure stops nothing', async () => {
  const { start, home, warnings } = await setUp();
  const text = `$(touch ${home}/ran) \`touch ${home}/ran\``;
  const withCommand = (command) => start({ PATH: process.env.PATH, AGENT_LOOP_NOTIFY_COMMAND: command });
  await withCommand(`{ echo "$AGENT_LOOP_EVENT $AGENT_LOOP_URL"; cat; } > '${home}/out'`).notify({
    ...READY,
    text,
  });
  expect(readFileSync(join(home, 'out'), 'utf8')).toBe(`ready ${URL}\n${text}\n${URL}\n`);
  expect(existsSync(join(home, 'ran'))).toBe(false);

  await withCommand('exit 3').notify({ ...READY, id: 'another' });
  expect(warnings).toEqual([expect.stringContaining('the notify command (exit 3)')]);
});

test('a wrong setting is refused at the start', async () => {
  const { start, telegram, webhook } = await setUp();
  expect(() => start({ ...telegram, AGENT_LOOP_TELEGRAM_CHAT: '' })).toThrow('set both');
  expect(() => start({ AGENT_LOOP_WEBHOOK_URL: 'not an address' })).toThrow('must start with https://');
  expect(() => start({ ...webhook, AGENT_LOOP_WEBHOOK_FORMAT: 'xml' })).toThrow('must be json');
});
