import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withMarker } from '@agent-loop/core/internal';
import { greptileBot } from '@agent-loop/greptile';
import { expect, onTestFinished, test } from 'vitest';
import { parseTarget, readEvent } from './target.ts';

test.each([
  [' 12 ', undefined],
  ['#12', undefined],
  ['acme/wid.gets#12', 'acme/wid.gets'],
  ['https://github.example/acme/widgets/pull/12', 'acme/widgets'],
  ['<HTTPS://github.example/acme/widgets/pull/12/files?w=1#r3>', 'acme/widgets'],
  ['github.example/acme/widgets/pull/12/', 'acme/widgets'],
])('%j names pull request 12', (text, repo) => {
  expect(parseTarget(text)).toEqual({ repo, number: 12 });
});

test.each(['', '0', '12a', 'acme/widgets', 'https://github.example/acme/widgets/issues/12'])(
  '%j is refused',
  (text) => {
    expect(() => parseTarget(text)).toThrow('names no pull request');
  },
);

function read(text: string | null) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-loop-event-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (text !== null) writeFileSync(join(folder, 'event.json'), text);
  return readEvent(folder, 'event.json', greptileBot);
}

const BOT = { login: 'greptile-apps[bot]', type: 'Bot' };
const PULL = { pull_request: { number: 3 } };
const STARTS = { repo: 'acme/widgets', number: 3, speaker: undefined };
const ignored = (why: string) => ({ ignored: expect.stringContaining(why) });

test.each([
  [{ ...PULL, sender: { login: 'operator' } }, STARTS],
  [{ ...PULL, review: { user: BOT, body: null } }, STARTS],
  [{ check_run: { pull_requests: [{ number: 3 }] }, sender: BOT }, STARTS],
  [
    { ...PULL, comment: { user: { login: 'operator' }, author_association: 'OWNER' } },
    { speaker: { association: 'OWNER' } },
  ],
  [{ ...PULL, review: { user: { login: 'coderabbitai[bot]' } } }, ignored('a bot other than Greptile')],
  [
    {
      ...PULL,
      comment: { user: { login: 'operator' }, body: withMarker('Hi', { id: 'a', kind: 'notice' }) },
    },
    ignored('own'),
  ],
  [{ issue: { number: 3 }, comment: { user: BOT } }, ignored('no pull request')],
  [{ ...PULL, action: 'closed' }, ignored('closed')],
])('event %#', async (event, reading) => {
  expect(
    await read(`\uFEFF${JSON.stringify({ repository: { full_name: 'acme/widgets' }, ...event })}\r\n`),
  ).toMatchObject(reading);
});

test.each([
  [null, 'cannot read event.json (ENOENT)'],
  ['{', /is not a GitHub event.*position 1/],
  ['[]', /is not a GitHub event.*its top/],
  ['{"repository":{"full_name":"a/b"},"pull_request":{"number":"3"}}', 'pull_request.number'],
])('a payload of %j is refused with its cause', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});
