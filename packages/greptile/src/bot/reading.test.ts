import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { greptileBot } from './greptile-bot.ts';

const A = 'a'.repeat(40);
const B = 'b'.repeat(40);
const BOT = { login: 'greptile-apps[bot]', isBot: true, association: 'NONE' };
const sample = (name) =>
  JSON.parse(readFileSync(new URL(`./fixtures/${name}.json`, import.meta.url), 'utf8'));
const bodyOf = (name) => sample(name).body;
const shaOf = (name) => sample(name).expect.reviewedSha;

let lastId = 0;
const comment = (body, at = 200, author = BOT) => ({
  id: ++lastId,
  author,
  body,
  createdAt: 1,
  updatedAt: at,
});
const review = (body, commit = B, at = 200) => ({
  id: ++lastId,
  author: BOT,
  body,
  state: 'COMMENTED',
  commit,
  submittedAt: at,
});
const inline = (name, more = {}) => ({
  ...comment(bodyOf(name)),
  ...{ path: 'src/a.ts', line: 3, startLine: null, side: 'new', commit: B, inReplyTo: null, ...more },
});
const run = (detail, more = {}) => ({
  ...{ source: 'run', id: ++lastId, app: 'greptile-apps', name: 'Greptile Review', detail, summary: '' },
  ...{ state: detail === 'IN_PROGRESS' ? 'pending' : 'passed', startedAt: 150, completedAt: 210, ...more },
});
const summary = (score, sha) =>
  `<h3>Greptile Summary</h3>\n\n<h3>Confidence Score: ${score}/5</h3>\n\n<sub>Last reviewed commit: ${sha}</sub>`;

function read({ head = B, body = '', ...parts }) {
  const empty = { comments: [], reviews: [], inlineComments: [], checks: [], headArrivedAt: 100 };
  return greptileBot.read({ pull: { head, body, updatedAt: 300 }, ...empty, ...parts });
}

test('the simple rule: the last review of the head gives the score', () => {
  const reviews = [
    review('Score: 2/5', B, 110),
    review('Confidence: 4/5', B, 120),
    review('', B, 130),
    review('Score: 5/5', A, 140),
  ];
  expect(read({ reviews })).toMatchObject({ kind: 'verdict', score: 4, commit: B });
});

test('a recent summary that names another commit is no verdict', () => {
  expect(read({ comments: [comment(summary(5, A))], checks: [run('SUCCESS')] })).toEqual({
    kind: 'no-verdict',
    reason: 'its summary is for aaaaaaa',
    finishedAt: 210,
  });
});

test('a summary edited in place counts, although the last review is of another commit', () => {
  const comments = [comment(summary(5, B.slice(0, 7))), comment(bodyOf('bot-informal-all-clear'), 250)];
  expect(read({ comments, reviews: [review('Score: 1/5', A, 260)] })).toMatchObject({
    kind: 'verdict',
    score: 5,
  });
});

test('a summary is no verdict while a newer run is unfinished, or while the checks cannot be read', () => {
  const comments = [comment(summary(5, B))];
  expect(read({ comments, checks: [run('SUCCESS'), run('IN_PROGRESS')] }).kind).toBe('running');
  expect(read({ comments, checks: null }).kind).toBe('unknown');
});

test('a summary with no footer counts only with a finished run that started before its last edit', () => {
  const comments = [comment(bodyOf('summary-thin-no-footer'))];
  expect(read({ comments, checks: [run('SUCCESS')] })).toMatchObject({ kind: 'verdict', score: 4 });
  expect(read({ comments }).kind).toBe('no-verdict');
  expect(read({ comments, checks: [run('SUCCESS', { startedAt: 201 })] }).kind).toBe('no-verdict');
  expect(read({ comments, checks: [run('SUCCESS', { app: 'github-actions' })] }).kind).toBe('no-verdict');
  expect(read({ comments, checks: [run('NEUTRAL')] }).kind).toBe('error');
});

test("a description counts only with a finished run, and never against the bot's own comment", () => {
  const described = {
    body: bodyOf('description-current-among-other-bots'),
    head: shaOf('description-current-among-other-bots'),
  };
  expect(read(described).kind).toBe('no-verdict');
  expect(read({ ...described, checks: [run('SUCCESS')] })).toMatchObject({ score: 5 });
  expect(
    read({ ...described, checks: [run('SUCCESS')], comments: [comment(summary(2, described.head))] }),
  ).toMatchObject({ score: 2 });
});

test('an answer of the bot that quotes a score does not replace the summary of the head', () => {
  const comments = [comment(summary(2, B)), comment('As you asked:\n\n### Confidence Score: 5/5', 250)];
  expect(read({ comments, checks: [run('SUCCESS')] })).toMatchObject({ kind: 'verdict', score: 2 });
});

test("somebody else's copy of a summary is nothing", () => {
  const author = { login: 'greptile-apps', isBot: false, association: 'OWNER' };
  expect(read({ comments: [comment(summary(5, B), 200, author)] }).kind).toBe('no-verdict');
});

test.each([
  [{ comments: [comment(bodyOf('status-too-many-files'))] }, 'skipped'],
  [{ comments: [comment(bodyOf('status-too-many-files'), 99)] }, 'no-verdict'],
  [{ reviews: [review(bodyOf('review-trial-limit'))] }, 'out-of-credit'],
  [{ reviews: [review(bodyOf('review-paused-credits'), A, 50)] }, 'out-of-credit'],
  [
    { reviews: [review(bodyOf('review-paused-credits'), A, 50)], comments: [comment(summary(3, A), 60)] },
    'no-verdict',
  ],
  [
    { comments: [comment(summary(5, A), 50), comment(bodyOf('status-error'))], checks: [run('NEUTRAL')] },
    'error',
  ],
  [
    { comments: [comment(summary(5, B), 190), comment(bodyOf('status-error'))], checks: [run('NEUTRAL')] },
    'error',
  ],
  [{ comments: [comment(bodyOf('status-error'), 140), comment(summary(5, B))] }, 'verdict'],
  [{ comments: [comment(summary('high', B))] }, 'unreadable'],
  [{ reviews: [review('')] }, 'no-verdict'],
  [
    {
      comments: [comment(bodyOf('bot-informal-all-clear'))],
      checks: [run('SUCCESS', { summary: '2 files reviewed, 0 comments added.' })],
    },
    'no-verdict',
  ],
  [{ reviews: [review(bodyOf('review-2025-tally'))] }, 'no-verdict'],
])('notices and silence, case %#', (parts, kind) => {
  expect(read(parts).kind).toBe(kind);
});

test('a finished review with no score and no findings is a verdict only when the bot says so', () => {
  const clean = { kind: 'verdict', score: null, findings: [] };
  const scoreless = {
    comments: [comment(bodyOf('summary-score-switched-off'))],
    head: shaOf('summary-score-switched-off'),
  };
  expect(read(scoreless)).toMatchObject(clean);
  expect(read({ reviews: [review('<sub>1 file reviewed, no comments</sub>')] })).toMatchObject(clean);
  expect(
    read({ checks: [run('SUCCESS', { summary: '2 files reviewed, 0 comments added.' })] }),
  ).toMatchObject(clean);
  expect(
    read({ ...scoreless, checks: [run('SUCCESS', { summary: '2 files reviewed, 1 comment added.' })] }).kind,
  ).toBe('no-verdict');
});

test('findings come from threads and lists, without replies or outdated ones', () => {
  const open = inline('inline-p0-security', { commit: A });
  const inlineComments = [
    open,
    inline('inline-p1-fix-button', { commit: A, isOutdated: true }),
    inline('inline-bot-reply', { inReplyTo: open.id }),
  ];
  const { findings } = read({
    comments: [comment(summary(4, B)), comment(bodyOf('outside-diff-comment'))],
    inlineComments,
  });
  expect(findings).toMatchObject([
    { thread: open.id, commit: A, severity: 'P0', isSecurity: true, startLine: 3 },
    { thread: null, path: 'ops/cron.yml', severity: 'P1', body: expect.stringContaining('unknown option') },
    { thread: null, path: 'src/cli/help.ts', severity: 'P2' },
  ]);
});

test('a listed finding counts before its thread appears, and once only after', () => {
  const parts = {
    comments: [comment(bodyOf('summary-current-findings'))],
    head: shaOf('summary-current-findings'),
    checks: [run('SUCCESS')],
  };
  expect(read(parts)).toMatchObject({
    mayGrow: true,
    findings: [{ severity: 'P1', thread: null }, { severity: 'P2' }],
  });
  const inlineComments = [
    inline('inline-p1-fix-button', { id: 6560215894, commit: A }),
    inline('inline-no-badge', { id: 7756734530 }),
  ];
  expect(read({ ...parts, inlineComments })).toMatchObject({
    mayGrow: false,
    findings: [{ thread: 6560215894, commit: parts.head }, { thread: 7756734530 }],
  });
});

test('a mention in code is no trigger', () => {
  expect(['@greptileai review', 'please, @Greptile', '@greptile-apps'].every(greptileBot.isTrigger)).toBe(
    true,
  );
  expect(['tag `@greptileai`', 'help@greptile.example', '@greptileai-fan'].some(greptileBot.isTrigger)).toBe(
    false,
  );
});

const badge = (alt) => `<a href="#"><img alt="${alt}" src="https://assets.example/badges/x.svg"></a>`;

test.each([
  [
    `1. \`ops/cron.yml\` ([link](https://forge.example/x))\n\n   ${badge('P1')} **Flag is gone**`,
    'ops/cron.yml',
  ],
  [`1. \`ops/cron.yml\`\n\n   ${badge('P1')} **Flag is gone**`, 'ops/cron.yml'],
  [`- ${badge('P1')}&nbsp;**Flag is gone** \`ops/cron.yml\` <a href="x">▶</a>`, 'ops/cron.yml'],
  [`1. General comment\n\n   ${badge('P1')} **Flag is gone**`, ''],
  ['| ops/cron.yml | Flag is gone |', ''],
])('a P1 outside the diff with no line stays a P1 under 5/5, case %#', (item, path) => {
  const body = `${summary(5, B)}\n\n<h3>Comments Outside Diff (1)</h3>\n\n${item}`;
  expect(read({ comments: [comment(body)] }).findings).toMatchObject([
    { severity: 'P1', path, startLine: 0, body: expect.stringContaining('Flag is gone') },
  ]);
});

test.each([
  ['**Title**', 'P2'],
  ['**logic:** see `<img alt="x">`', 'P2'],
  [`${badge('P3')} **Title**`, 'P2'],
  [`${badge('High')} **Title**`, 'P1'],
  ['<img src="https://assets.example/badges/x.svg"> **Title**', 'P1'],
  ['![P0](https://assets.example/p0.svg) **Title**', 'P0'],
  ['<!-- id -->\n**[P1]** Title', 'P1'],
])('no level is a P2, and a level that cannot be read blocks: %j', (body, severity) => {
  const { findings } = read({ inlineComments: [inline('inline-no-badge', { body })] });
  expect(findings).toMatchObject([{ severity }]);
});
