import { readFileSync } from 'node:fs';
import { REVIEW_BOTS } from '@agent-loop/review-bots';
import { describe, expect, test } from 'vitest';
import { memoryPull } from './memory-pull.ts';
import { STAND_IN_BOTS } from './stand-in-bots.ts';

const FIXTURES = new URL('../../../greptile/src/bot/fixtures/', import.meta.url);
const sampleOf = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, FIXTURES), 'utf8'));
const HEAD = 'c'.repeat(40);

/** What a bot's reader makes of one post on this head. */
async function read(name, { where, body, author = STAND_IN_BOTS[name].as }, head = HEAD) {
  const { repo, snapshot } = memoryPull();
  if (where === 'review') repo.review(1, { body, as: author });
  else if (where === 'issue_comment') repo.comment(1, body, { as: author });
  else repo.inlineComment(1, { path: 'a.js', line: 1, body, as: author });
  const json = JSON.stringify(await snapshot()).replaceAll(repo.pull(1).head, head);
  return REVIEW_BOTS[name].read(JSON.parse(json));
}

const found = (severity, body, more = {}) => ({ kind: 'verdict', findings: [{ severity, body, ...more }] });

describe.each([
  ['as posted', (body) => body],
  ['with CRLF', (body) => body.replaceAll('\n', '\r\n')],
])('samples %s', (_, respell) => {
  test.each([
    [
      'bugbot-inline-medium',
      found(
        'P2',
        'Return date ignores the time zone\n\n`dueDate` is built in UTC and compared with local midnight, so loans fall due a day early.',
      ),
    ],
    ['bugbot-review-clean', { kind: 'verdict', findings: [] }],
    [
      'coderabbit-inline-major',
      found(
        'P1',
        '**Take the lock before reading the list.**\n\nTwo requests can both see the member at the front.',
      ),
    ],
    ['coderabbit-walkthrough-paused', { kind: 'no-verdict', reason: 'it has paused its reviews' }],
    [
      'codex-inline-p1',
      found('P1', expect.stringMatching(/^\*\*Keep the harvest year when merging packets\*\*\n/)),
    ],
    ['codex-summary-table', { kind: 'no-verdict', reason: 'its table does not say what it found' }],
    [
      'copilot-overview-previously-missed',
      found('P2', expect.stringMatching(/^Close the loan.*lent twice\.$/s), {
        path: 'src/loans/expire.ts',
        startLine: 24,
        thread: null,
      }),
    ],
    ['copilot-quota', { kind: 'out-of-credit' }],
  ])('%s', async (name, reading) => {
    const sample = sampleOf(name);
    const head = sample.expect.reviewedSha?.padEnd(40, '0');
    expect(await read(sample.expect.reviewer, { ...sample, body: respell(sample.body) }, head)).toMatchObject(
      reading,
    );
  });
});

test.each(['gemini-inline-security-high', 'gemini-quota', 'human-quotes-bot'])(
  'no reader takes %s for its own',
  async (name) => {
    for (const bot of Object.keys(REVIEW_BOTS))
      expect((await read(bot, sampleOf(name))).kind).toBe('no-verdict');
  },
);

test.each([
  ['coderabbit', '_⚠️ Potential issue_ | _🔴 Critical_\n\nText', 'P0', false],
  ['coderabbit', '**🔒 Security & Privacy** | **🟡 Minor** | **⚡ Quick win**\n\nText', 'P2', true],
  ['coderabbit', '_⚠️ Potential issue_\n\nA major rewrite', 'P2', false],
  ['coderabbit', '_⚠️ Potential issue_ | _🟣 Severe_\n\nText', 'P1', false],
  ['coderabbit', '<!-- id -->\n🔴 Blocker\n\nText', 'P1', false],
  ['codex', '**![P0 Badge](https://badges.example/x) Text**', 'P0', false],
  ['codex', '**![Urgent Badge](https://badges.example/x) Text**', 'P1', false],
  ['bugbot', '### Text\n\n**Blocker Severity**', 'P1', false],
  ['copilot', 'A high count overflows.', 'P2', false],
])('%s: %j is a %s', async (name, body, severity, isSecurity) => {
  expect((await read(name, { body })).findings).toMatchObject([{ severity, isSecurity }]);
});

const quoted = (...lines) => lines.map((line) => `> ${line}`).join('\n');
const NESTED = quoted(
  '<details>',
  '<summary>⚠️ Outside diff range comments (1)</summary><blockquote>',
  '<details>',
  '<summary>src/due.ts (1)</summary><blockquote>',
  '',
  '`11-16`: _⚠️ Potential issue_ | _🟠 Major_',
  '',
  '**Loans fall due early.**',
  '<details>',
  '<summary>Patch</summary>',
  '',
  '```diff',
  '`1`: quoted',
  '```',
  '</details>',
  '</blockquote></details>',
  '</blockquote></details>',
);
const FLAT = quoted(
  '**⚠️ Outside diff range comments (1)**',
  '<details>',
  '<summary><strong>🟠 Major</strong> · Loans fall due early. · <code>due.ts:11</code></summary><blockquote>',
  '',
  '`src/due.ts:11-16`',
  '**🎯 Functional Correctness** | **🟠 Major**',
  '',
  '**Loans fall due early.**',
  '</blockquote></details>',
);
const APPROVING =
  '<details>\n<summary>🔇 Additional comments (1)</summary><blockquote>\n\n`3`: **Fine.**\n</blockquote></details>';
const SUPPRESSED =
  '<details>\n<summary>Suppressed comments (1)</summary>\n\n**src/due.ts:11**\n* Loans fall due early.\n</details>';
const LINKED = `https://forge.example/o/r/blob/${HEAD}/src/due.ts#L11-L16\n**<sub><sub>![P1 Badge](https://badges.example/x)</sub></sub>  Loans fall due early.**`;

test.each([
  ['coderabbit', `**Actionable comments posted: 0**\n\n${NESTED}\n\n${APPROVING}`, 'P1'],
  ['coderabbit', FLAT, 'P1'],
  [
    'copilot',
    `Copilot reviewed 2 out of 2 changed files in this pull request and generated no new comments.\n\n${SUPPRESSED}`,
    'P2',
  ],
  ['codex', `### 💡 Codex Review\n\n${LINKED}\n\n<details> <summary>About</summary>\n</details>`, 'P1'],
])("%s: a finding that is only in the review's body is read, case %#", async (name, body, severity) => {
  const place = { path: 'src/due.ts', startLine: 11, thread: null };
  expect(await read(name, { where: 'review', body })).toMatchObject(
    found(severity, expect.stringMatching(/^\W*Loans fall due early\W*$/), place),
  );
});

test.each([
  ['coderabbit', '**Actionable comments posted: 2**'],
  ['coderabbit', `**Actionable comments posted: 0**\n\n${NESTED.replace('comments (1)', 'comments (2)')}`],
  ['coderabbit', '```\n**Actionable comments posted: 0**\n```'],
  ['copilot', '<!-- ccr-overview-v2 -->\n### 🟡 Changes recommended\n\n**Findings:** None'],
  ['copilot', '<!-- ccr-overview-v2 -->\n### 🟣 Something new'],
  ['copilot', `### 🟢 Approval recommended\n\n${SUPPRESSED.replace('**src/due.ts:11**', '')}`],
  ['copilot', "Copilot wasn't able to review any files in this pull request."],
  ['codex', '### 💡 Codex Review\n\nHere are some suggestions.'],
  ['bugbot', '<!-- BUGBOT_REVIEW -->\nCursor Bugbot has reviewed your changes and found 1 potential issue.'],
  ['bugbot', sampleOf('bugbot-review-clean').body],
])(
  '%s: findings that cannot be found, a refusal or another commit are no verdict, case %#',
  async (name, body) => {
    expect((await read(name, { where: 'review', body })).kind).not.toBe('verdict');
  },
);

test("Codex's hidden state and CodeRabbit's covered commit show a clean review", async () => {
  const state = (open) =>
    `<!-- codex-pull-request-review-summary -->\n<!-- codex-review-state:v1 {"code_review":{"commit_sha":"${HEAD}","status":"completed","has_unresolved_findings":${open}}} -->`;
  expect((await read('codex', { where: 'issue_comment', body: state(false) })).kind).toBe('verdict');
  expect((await read('codex', { where: 'issue_comment', body: state(true) })).kind).toBe('no-verdict');
  const paused = sampleOf('coderabbit-walkthrough-paused');
  const body = paused.body.replace(/<!--[^>]*review paused.*review paused[^>]*-->/s, '');
  expect(await read('coderabbit', { ...paused, body }, paused.expect.reviewedSha)).toMatchObject({
    kind: 'verdict',
    mayGrow: true,
  });
});

test('a clean word that names no commit counts for a later head only if it was asked for', async () => {
  const { repo, snapshot, push, clock } = memoryPull();
  const say = () =>
    repo.comment(1, "Codex Review: Didn't find any major issues.", { as: STAND_IN_BOTS.codex.as });
  push();
  say();
  expect(REVIEW_BOTS.codex.read(await snapshot()).kind).toBe('no-verdict');
  clock.advance(1000);
  repo.comment(1, '@codex review');
  say();
  expect(REVIEW_BOTS.codex.read(await snapshot()).kind).toBe('verdict');
});
