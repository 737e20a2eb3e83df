import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { firstCommandOf } from '../support/skills.ts';
import { agentsFile } from '../support/world.ts';
import { BUG, CLEAN, createPull, fix, HOLE, listen, scored } from './pull.ts';

const notMerged = (why: string) => ({
  exitCode: 10,
  outcome: 'not-merged',
  reason: expect.stringContaining(why),
});
const merges = (pull) =>
  pull.standIn.requests.filter(({ method, path }) => method === 'PUT' && path.includes('/merge'));
const parents = (pull) =>
  pull.repo.state.git.run(['log', '-1', '--format=%P', 'main']).trim().split(' ').length;

test('--merge waits for CI, makes a merge commit of the head that passed, and deletes the branch', async () => {
  const pull = await createPull([CLEAN]);
  const notes = listen(pull);
  pull.repo.setCheck(1, {});
  const running = pull.spawnCli(pull.args(['--merge']));
  await running.waitFor('waiting: test is still running');
  pull.repo.setCheck(1, { conclusion: 'success' });
  expect(await running.done).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Merged/) });
  expect([pull.state(), parents(pull), pull.repo.head('feature')]).toEqual(['merged', 2, null]);
  expect(await pull.review(['--merge'])).toMatchObject({ exitCode: 0, outcome: 'merged' });
  expect([notes().map(({ event }) => event), merges(pull).length]).toEqual([['merged'], 1]);
});

test.each([
  ['merge-method', { config: { 'auto-merge': 'passed', 'merge-method': 'squash' } }],
  ['a repository without merge commits', { config: { 'auto-merge': 'passed' }, mergeMethods: ['squash'] }],
])('auto-merge squashes for %s', async (_, options) => {
  const pull = await createPull([CLEAN], options);
  expect(await pull.review()).toMatchObject({ outcome: 'merged' });
  expect(parents(pull)).toBe(1);
});

test('a stall is merged only with anyway, and the notification says so', async () => {
  const pull = await createPull([scored(3, BUG)]);
  const notes = listen(pull);
  expect(await pull.review(['--merge'])).toMatchObject({ exitCode: 10, outcome: 'stalled' });
  expect(await pull.review(['--merge=anyway'])).toMatchObject({ exitCode: 0, outcome: 'merged' });
  expect(notes().at(-1)).toEqual({
    event: 'merged',
    text: expect.stringMatching(/without a pass.*anyway.*3\/5/),
  });
});

test.each([
  ['is raised again', [scored(3, HOLE)], fix],
  ['is left unfixed', [scored(3, HOLE)], () => ({ outcome: 'blocked', reason: 'No database here.' })],
  [
    'is called fixed elsewhere, while the score stays low',
    [scored(3, HOLE), scored(3)],
    (turn) => fix({ ...turn, brief: { ...turn.brief, findings: [BUG] } }),
  ],
])('anyway does not merge while a security finding %s', async (_, answers, fixing) => {
  const pull = await createPull(answers, { config: { 'auto-merge': 'anyway' } });
  expect(await pull.review([], { fix: fixing })).toMatchObject(notMerged('P1 security b.js:1'));
  expect(merges(pull)).toEqual([]);
});

test('A clean review of the head and a failed test check → not merged.', async () => {
  const pull = await createPull([CLEAN]);
  const notes = listen(pull);
  pull.repo.setCheck(1, { conclusion: 'failure' });
  expect(await pull.review(['--merge=anyway'])).toMatchObject(notMerged('test failed'));
  expect(await pull.review()).toMatchObject({
    outcome: 'passed',
    reason: expect.stringContaining('not ready to merge'),
  });
  expect([merges(pull), notes().map(({ event }) => event)]).toEqual([[], ['stalled', 'stalled']]);
});

test.each([
  ['a draft', 'it is a draft', ({ repo }) => repo.edit(1, { draft: true })],
  ['a conflict', 'conflicts with main', ({ repo }) => repo.push('main', { 'a.js': 'other();\n' })],
  [
    'a request for changes',
    'teammate requested changes',
    ({ repo }) => repo.review(1, { state: 'CHANGES_REQUESTED', as: 'teammate' }),
  ],
  ["the operator's open comment", 'has no answer', ({ repo }) => repo.comment(1, 'Not before Monday.')],
  ['CI that does not end', 'test is still running', ({ repo }) => repo.setCheck(1, {})],
  [
    "the forge's refusal",
    'Required reviews',
    ({ standIn }) =>
      standIn.fault({
        method: 'PUT',
        path: /merge$/,
        status: 405,
        body: { message: 'Required reviews are missing' },
      }),
  ],
])('%s keeps a pass from being merged', async (_, why, arrange) => {
  const pull = await createPull([CLEAN]);
  arrange(pull);
  expect(await pull.review(['--merge=anyway', '--timeout', '1'])).toMatchObject(notMerged(why));
  expect([pull.state(), pull.repo.labels(1)]).toEqual(['open', ['needs-operator']]);
});

test('a push in the moment of the merge is not merged', async () => {
  const pull = await createPull([CLEAN, 'skipped']);
  pull.standIn.fault({
    method: 'PUT',
    path: /merge$/,
    before: () => void pull.repo.push('feature', { 'c.js': 'late();\n' }),
  });
  expect(await pull.review(['--merge'])).toMatchObject({ exitCode: 10, outcome: 'not-reviewed' });
  expect([merges(pull).length, pull.state()]).toEqual([1, 'open']);
});

test('switching auto-merge off holds back a loop that is under way', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN], { config: { 'auto-merge': 'passed' } });
  const report = await pull.review([], {
    fix(turn) {
      pull.repo.push('main', { 'AGENTS.md': agentsFile({ 'ci-grace': '0s' }) });
      return fix(turn);
    },
  });
  expect([report.outcome, pull.state()]).toEqual(['passed', 'open']);
});

test('without CI, the gate has to pass on a clean checkout', async () => {
  const pull = await createPull([CLEAN], { config: { gate: 'test -f c.js' } });
  expect(await pull.review(['--merge'])).toMatchObject(notMerged('fails on a clean checkout'));
  pull.repo.push('feature', { 'c.js': 'there();\n' });
  expect(await pull.review(['--merge'])).toMatchObject({ outcome: 'merged' });
});

test('a fix that changes CI is flagged, and not merged', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  const report = await pull.review(['--merge'], {
    fix({ write }) {
      write({ 'a.js': 'mend();\n', '.github/workflows/ci.yml': 'on: []\n' });
      return { outcome: 'done', summary: 'Mended.', files: ['a.js', '.github/workflows/ci.yml'] };
    },
  });
  expect(report).toMatchObject({
    ...notMerged('a person has to read'),
    flags: ['changes ci: .github/workflows/ci.yml'],
  });
});

test('the command that a skill may run unasked cannot ask for a merge', async () => {
  const pull = await createPull([CLEAN]);
  expect(await pull.cli([...firstCommandOf('pr-review'), '1', '--merge=anyway'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('takes no --merge'),
  });
  expect(pull.state()).toBe('open');
});

test('a clone with an agent role refuses both the flag and the key', async () => {
  const pull = await createPull([CLEAN], { config: { 'auto-merge': 'anyway' } });
  pull.write({ '.agent-loop/role': 'executor\n' });
  expect(await pull.review(['--merge'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('agent role'),
  });
  expect(await pull.review()).toMatchObject({
    outcome: 'passed',
    stderr: expect.stringContaining('auto-merge is refused'),
  });
  expect(merges(pull)).toEqual([]);
});

test.each([
  ['a fork', { fork: true, as: 'teammate' }],
  ['an untrusted author', { as: 'stranger' }],
])('the pull request of %s is never checked out, run or merged', async (who, options) => {
  const pull = await createPull([scored(2, BUG)], { pull: options });
  expect(await pull.review(['--merge=anyway'])).toMatchObject({
    exitCode: 10,
    reason: expect.stringContaining(who),
  });
  expect([pull.tasks(), pull.standIn.requests.filter(({ method }) => method !== 'GET')]).toEqual([[], []]);
});

test('--merge may stand before the pull request, and refuses a value that it does not know', async () => {
  const pull = await createPull([CLEAN]);
  expect(await pull.review(['--merge=always'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--merge=anyway'),
  });
  await pull.cli(pull.args().toSpliced(2, 0, '--merge'));
  expect(pull.state()).toBe('merged');
});

test('anyway does not merge because the agent is broken, and retry carries on once it works', async () => {
  const pull = await createPull([scored(1, BUG), CLEAN]);
  const { exitCode, stdout } = await pull.cli(
    pull.args(['--merge=anyway'], { triage: (turn) => turn.exit(3) }),
  );
  expect([exitCode, pull.state()]).toEqual([10, 'open']);
  expect(stdout).toMatch(/^Not merged.*no usable result[\s\S]*comment `retry`/);
  expect(await pull.review(['--merge=anyway'], {}, pull.machine())).toMatchObject({ outcome: 'not-merged' });
  pull.repo.comment(1, 'retry');
  expect(await pull.review(['--merge=anyway'])).toMatchObject({ outcome: 'merged', lastScore: 5 });
});

test('a gate does not pass thanks to a file that the agent did not report', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN], {
    config: { 'quality-gates': 'test -f helper.js' },
  });
  const reports = [['a.js'], ['helper.js']];
  const report = await pull.review(['--merge'], {
    fix({ write }) {
      write({ 'a.js': 'help();\n', 'helper.js': 'mend();\n', 'notes.txt': 'scratch' });
      return { outcome: 'done', summary: 'Mended.', files: reports.shift() };
    },
  });
  expect(report).toMatchObject({
    outcome: 'merged',
    stderr: expect.stringContaining('left alone: notes.txt'),
  });
  expect(pull.turns[2].prompt).toContain('left alone: helper.js, notes.txt');
  expect(['helper.js', 'notes.txt'].map((path) => pull.repo.file(path, 'main'))).toEqual(['mend();\n', null]);
  expect(existsSync(`${pull.turns[2].workdir}-gates`)).toBe(false);
});
