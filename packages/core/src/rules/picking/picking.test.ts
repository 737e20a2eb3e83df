import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../config/config.ts';
import { claimText, raceWinner, readClaims } from '../protocol/claims.ts';
import { dependenciesOf } from './dependencies.ts';
import { readQueue } from './read-queue.ts';

const operator = { login: 'operator', isBot: false, association: 'OWNER' };
const outsider = { login: 'outsider', isBot: false, association: 'NONE' };
const item = { body: '', author: operator, labels: [], state: 'open' };
const issue = (number, fields = {}) => ({
  ...item,
  number,
  milestone: null,
  mayHaveBlockers: false,
  ...fields,
});
const pull = (number, body, fields = {}) => ({ ...item, number, body, isFork: false, ...fields });

/** A stand-in forge that counts the reads made for single issues. */
async function queueOf(
  { issues, pulls = [], closed = [], links = {}, milestones = [] },
  scope = {},
  rules = {},
) {
  const reads: string[] = [];
  const forge = {
    repository: async () => ({ name: 'o/r' }),
    viewer: async () => 'operator',
    openIssues: async () => issues,
    openPulls: async () => pulls.filter(({ state }) => state === 'open'),
    recentlyClosedPulls: async () => pulls.filter(({ state }) => state !== 'open'),
    openMilestones: async () => milestones.map((title, number) => ({ title, number })),
    stateOf: async (number) => reads.push(`state ${number}`) && (closed.includes(number) ? 'closed' : null),
    openBlockers: async (number) => reads.push(`links ${number}`) && (links[number] ?? []),
  };
  const queue = await readQueue(forge, { ...DEFAULT_CONFIG, ...rules }, scope);
  const held = Object.fromEntries(queue.held.map(({ issue, reason }) => [issue.number, reason.code]));
  return { ...queue, reads, held, startable: queue.startable.map(({ number }) => number) };
}

it.each([
  ['Depends on #1, #2 & #3 and #4; see #9', [1, 2, 3, 4]],
  ['**DEPENDS ON:** #1\r\n#9 is related', [1]],
  ['It depends on #1. It also depends on issue #2.', [1, 2]],
  [
    '## Depends on\r\n\r\n- #1 the parser, unlike #9\r\n  more\r\n* [ ] #2\r\n1. [#3](u)\r\n\r\nAlso:\r\n- #9',
    [1, 2, 3],
  ],
  ['- Depends on:\n  - #1\n  - #2\n- #9 is related', [1, 2]],
  ['Depends on O/R#1, other/repo#9, https://github.com/o/r/issues/2', [1, 2]],
  ['Depends on #1\n- #9', [1]],
  ['independs on #9, depends only #9, depends on the weather #9', []],
  ['`depends on #9` <!-- Depends on #9 -->\n```\nDepends on #9\n```', []],
  ['This is blocked by #3, so wait.', [3]],
  ['Requires #1 (the parser) and GH-2. We are waiting for pull request #3', [1, 2, 3]],
  ['It depends upon [the parser](https://github.com/o/r/issues/1) and\n#2', [1, 2]],
  ['### Blocked by\r\n\r\n#3\r\no/r#4\r\n\r\n### Related\r\n\r\n#9', [3, 4]],
  ['### Is it blocked by another issue?\n\n<https://github.com/o/r/issues/3>', [3]],
  ['### Dependencies (optional)\n\n#3, #4\n\n**Prerequisite:** #5\n| Blockers | #6 |', [3, 4, 5, 6]],
  ['### Blocked by\n\n_No response_\n\n### Related\n\n#9', []],
  ["Not blocked by #9, no longer depends on #9, unblocked by #9, isn't waiting on #9, ~~requires #9~~", []],
  ['Blocks #9. Required by #9. It requires care, as #9 shows. Update dependencies: #9', []],
])('finds the dependencies in %j', (body, numbers) => expect(dependenciesOf(body, 'o/r')).toEqual(numbers));

describe('the queue', () => {
  it('gives each held issue its reason', async () => {
    const queue = await queueOf(
      {
        issues: [
          issue(1, { labels: ['In-Progress'] }),
          issue(2, { labels: ['is-blocked'] }),
          issue(3, { labels: ['auditor-report'] }),
          issue(4, { author: outsider }),
          ...[5, 6, 7, 8].map((number) => issue(number)),
          issue(9, { wasReopened: true }),
          issue(10, { body: 'Depends on #1' }),
          issue(11, { body: 'Depends on #50 and #22' }),
          issue(12, { mayHaveBlockers: true }),
        ],
        pulls: [
          pull(20, 'Fixes #6'),
          pull(21, 'Closes #8', { isFork: true, author: outsider }),
          pull(22, 'Closes #7, closes #9', { state: 'merged' }),
          pull(23, 'Closes #8', { state: 'closed' }),
        ],
        closed: [50],
        links: { 12: [1] },
      },
      { skip: [5] },
    );
    expect(queue.startable).toEqual([8, 9, 11]);
    expect(Object.values(queue.held).join(' ')).toBe(
      'in-progress blocked auditor-report untrusted-author skipped open-pull merged-pull dependency dependency',
    );
    expect(queue.reads).toEqual(['state 50', 'links 12']);
  });

  it('holds back only the issues with a missing dependency or in a cycle, with a note', async () => {
    const bodies = ['#99', '#3', '#2', '#4', '#2', ''].map((on) => `Depends on ${on}`);
    const queue = await queueOf({ issues: bodies.map((body, index) => issue(index + 1, { body })) });
    expect(queue.startable).toEqual([6]);
    expect(queue.held).toEqual({
      1: 'missing-dependency',
      2: 'cycle',
      3: 'cycle',
      4: 'cycle',
      5: 'dependency',
    });
    expect(queue.notes).toHaveLength(4);
    expect(queue.notes[0]).toMatch(/^#1 depends on #99, which does not exist/);
  });

  it('narrows by the pick label, or by name', async () => {
    const issues = [issue(1), issue(2, { labels: ['go'] }), issue(3, { author: outsider })];
    expect((await queueOf({ issues }, {}, { pickLabel: 'go' })).startable).toEqual([2]);
    expect((await queueOf({ issues }, { only: [1, 3] }, { pickLabel: 'go' })).startable).toEqual([1]);
  });

  it('leaves an issue that is assigned to somebody else, unless it is named or has the pick label', async () => {
    const issues = [
      issue(1, { assignees: ['teammate'], labels: ['go'] }),
      issue(2, { assignees: ['Operator'] }),
      issue(3, { assignees: ['operator', 'teammate'] }),
    ];
    expect(await queueOf({ issues })).toMatchObject({
      startable: [2],
      held: { 1: 'assigned', 3: 'assigned' },
    });
    expect((await queueOf({ issues }, { only: [1] })).startable).toEqual([1]);
    expect((await queueOf({ issues }, {}, { pickLabel: 'go' })).startable).toEqual([1]);
  });

  it('takes open sub-issues, not their parent', async () => {
    const issues = [issue(1, { openSubIssues: 1 }), issue(2), issue(3, { openSubIssues: 0 })];
    expect(await queueOf({ issues })).toMatchObject({ startable: [2, 3], held: { 1: 'sub-issues' } });
  });

  it("leaves an issue that an open pull request fixes by the issue's full address", async () => {
    const pulls = [pull(5, 'Fixes https://github.com/o/r/issues/1')];
    expect((await queueOf({ issues: [issue(1)], pulls })).held).toEqual({ 1: 'open-pull' });
  });

  it('reads no more of 5,000 issues than it needs', async () => {
    const issues = Array.from({ length: 5000 }, (_, index) =>
      issue(index + 1, { mayHaveBlockers: true, body: index < 4000 ? `Depends on #${index + 2}` : '' }),
    );
    const queue = await queueOf({ issues }, { limit: 2 });
    expect(queue.startable).toEqual([4001, 4002]);
    expect(queue.reads).toEqual(['links 4001', 'links 4002']);
  });

  it('waits in a milestone, then moves on', async () => {
    const milestones = ['One', 'Two'];
    const issues = [
      issue(1),
      issue(2, { milestone: 'One' }),
      issue(3, { milestone: 'One', body: 'Depends on #1' }),
    ];
    const pulls = [pull(8, 'Closes #1'), pull(9, 'Closes #1')];
    const outcome = async (facts, scope) => (await queueOf({ milestones, ...facts }, scope)).milestone;
    expect(await outcome({ issues }, { milestone: 'one' })).toBeNull();
    expect(await outcome({ issues, pulls }, { milestone: 'One', skip: [2] })).toEqual({
      kind: 'wait',
      blocker: 1,
      pull: 9,
    });
    expect(await outcome({ issues }, { milestone: 'One', skip: [2, 3] })).toEqual({
      kind: 'wait',
      blocker: 2,
      pull: null,
    });
    const strangers = [issue(1, { milestone: 'One', author: outsider })];
    expect(await outcome({ issues: strangers }, { milestone: 'One' })).toEqual({
      kind: 'move-on',
      title: 'Two',
    });
    expect(await outcome({ issues }, { milestone: 'Two' })).toBeNull();
  });
});

it('gives a race to the lowest trusted claim of the last ten minutes', () => {
  const comment = (id, minute, body, author = operator) => ({ id, author, body, createdAt: minute * 60_000 });
  const claims = readClaims(
    [
      comment(1, 0, claimText('old')),
      comment(2, 5, claimText('forged'), outsider),
      comment(3, 5, `> ${claimText('quoted')}`),
      comment(4, 11, `${claimText('first')}\r\n`),
      comment(5, 21, claimText('second')),
    ],
    DEFAULT_CONFIG,
  );
  expect(claims.map(({ clone }) => clone)).toEqual(['old', 'first', 'second']);
  expect(claims.map((mine) => raceWinner(claims, mine).clone)).toEqual(['old', 'first', 'first']);
});
