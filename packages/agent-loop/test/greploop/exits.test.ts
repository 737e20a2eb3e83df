import { PassThrough } from 'node:stream';
import { createCli } from '@agent-loop/cli';
import { expect, test } from 'vitest';
import {
  CLEAN,
  createBranch,
  edited,
  fixAll,
  fixing,
  found,
  ids,
  LEAK,
  MESSAGE,
  OVERFLOW,
  RACE,
  SOURCE,
  triageAll,
} from './branch.ts';

const REJECTED = { verdict: 'rejected', basis: 'fact', evidence: 'a.js:14 takes the lock first' };

test('it fixes what is real, keeps the other verdicts, and ends without a confirming review', async () => {
  const style = { ...LEAK, severity: 'P2' as const };
  const grave = { ...RACE, severity: 'P2' as const, securityIssue: true };
  const branch = await createBranch([
    { ...found(style, OVERFLOW, grave), warnings: ['1 binary file not included in the review'] },
    { comments: [style, { ...grave, line: 17 }], confidence: 4 },
  ]);
  const verdicts = [
    { id: 'overflow', verdict: 'fix' },
    { id: 'race', ...REJECTED },
    { id: 'leak', verdict: 'deferred' },
  ];
  const { report, exitCode, stderr } = await branch.greploop((turn) => {
    if (turn.brief.task === 'triage') return { outcome: 'triaged', verdicts };
    turn.write({ 'notes.txt': 'scratch\n' });
    return edited(turn, { './a.js': `guard();\nguard();\n${SOURCE}` });
  });

  expect(exitCode).toBe(0);
  expect(branch.turns.map(({ brief }) => ids(brief.findings))).toEqual([
    ['race', 'overflow', 'leak'],
    ['overflow'],
  ]);
  expect(report).toMatchObject({
    outcome: 'complete',
    reviews: 2,
    confidence: 4,
    fixed: [{ id: 'overflow', status: 'confirmed' }],
    rejected: [{ id: 'race', seen: 2, basis: 'fact', evidence: REJECTED.evidence }],
    deferred: [{ id: 'leak', seen: 2 }],
    uncommitted: ['notes.txt'],
    warnings: ['1 binary file not included in the review'],
  });
  expect(branch.git('show', '--format=%an %s', '--name-only')).toBe(`operator ${MESSAGE}\n\na.js`);
  expect(stderr).toMatch(/turn-timeout 30m[\s\S]*at most 3 reviews[\s\S]*REJECTED +seen 2x/);
  expect(branch.greptile.calls.filter((call) => call.startsWith('review --'))).toEqual([
    'review --json',
    'review --json',
  ]);
  expect(branch.standIn.requests).toEqual([]);
});

test('no comments is complete with no turn, and the same commit is never reviewed again', async () => {
  const branch = await createBranch([{}]);
  for (const _ of [1, 2]) {
    const { stdout, exitCode } = await branch.cli(branch.args(fixing(), '-b', 'main'));
    expect({ stdout, exitCode }).toEqual({
      stdout: expect.stringMatching(/^Complete[\s\S]*Confidence: n\/a/),
      exitCode: 0,
    });
  }
  expect(branch.greptile.calls.filter((call) => call.startsWith('review --'))).toEqual([
    'review --json -b main',
  ]);
  expect(branch.turns).toEqual([]);
});

test('a low score is read: a concrete failure is fixed, and a vague one is a discrepancy', async () => {
  const branch = await createBranch([
    { confidence: 3, confidenceReasoning: 'The cache is not cleared on a return.' },
    { confidence: 2, summary: 'A large change overall.' },
  ]);
  const { stdout, exitCode } = await branch.cli(
    branch.args((turn) => {
      if (turn.brief.task === 'fix') return edited(turn, { 'a.js': `${SOURCE}clear();\n` });
      return triageAll(turn, { verdict: turn.prompt.includes('A large change') ? 'deferred' : 'fix' });
    }),
  );
  expect(branch.turns[0].prompt).toContain('The cache is not cleared');
  expect(branch.tasks()).toEqual(['triage', 'fix', 'triage']);
  expect(stdout).toMatch(/^Discrepancy.*2\/5/);
  expect(stdout).not.toMatch(/clean|complete/i);
  expect(exitCode).toBe(0);
});

test('the cap fixes nothing and notifies; a higher cap resumes the same ledger', async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  branch.env.AGENT_LOOP_NOTIFY_COMMAND = 'cat >> "$HOME/notified"';
  const capped = await branch.cli(branch.args(fixing(), '--max-reviews', '1'), { input: 'y\n' });
  expect(capped.exitCode).toBe(10);
  expect(capped.stdout).toMatch(
    /^Unfinished: 1 finding remains at the cap of 1 review\.[\s\S]*a\.js:5[\s\S]*\nRecommendation: .*--max-reviews 2.*\n$/,
  );
  expect(branch.read(`${branch.home}/notified`)).toContain('at the cap');
  expect(branch.commits()).toEqual([]);

  const { report } = await branch.greploop(fixing(), '--max-reviews', '2');
  expect(report).toMatchObject({ outcome: 'complete', reviews: 2, extensions: [{ from: 1, to: 2 }] });
  expect(branch.tasks()).toEqual(['triage', 'fix']);
});

test('on a terminal the cap is a question, and only a yes goes on', async () => {
  const branch = await createBranch([found(OVERFLOW, RACE), found(LEAK)]);
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const answers = [' Y\r\n', '\n'];
  let printed = '';
  const exitCode = await createCli({ adapters: [] }).run(branch.args(fixing(), '--max-reviews', '1'), {
    cwd: branch.dir,
    env: branch.env,
    stdin,
    signal: new AbortController().signal,
    stdout: { write: (text) => (printed += text) },
    stderr: { isTTY: true, write: (text) => text.includes('[y/N]') && stdin.write(answers.shift()) },
  });
  expect({ exitCode, answers, commits: branch.commits() }).toEqual({
    exitCode: 10,
    answers: [],
    commits: [MESSAGE],
  });
  expect(printed).toContain('Cap extended from 1 to 2');
});

test('it stops when the FIX count does not fall', async () => {
  const branch = await createBranch([found(OVERFLOW), found(OVERFLOW)]);
  const { report, exitCode } = await branch.greploop();
  expect(exitCode).toBe(10);
  expect(report).toMatchObject({
    stops: [{ code: 'no-progress' }],
    fixed: [{ status: 'remaining' }],
    remaining: [{ seen: 2 }],
  });
  expect(branch.commits()).toEqual([MESSAGE]);
});

test('it stops when a finding that was gone comes back, in other words and under another file name', async () => {
  const back = { path: 'c.js', line: 5, body: 'Overflow: nothing limits this counter.' };
  const branch = await createBranch([found(OVERFLOW, RACE, LEAK), found(RACE, LEAK), found(back)]);
  const { report } = await branch.greploop(
    fixing((turn) =>
      branch.turns.length === 2 ? fixAll(turn) : edited(turn, { 'a.js': null, 'c.js': turn.read('a.js') }),
    ),
  );
  expect(report).toMatchObject({ outcome: 'stopped', stops: [{ code: 'came-back' }] });
});

test('a finding on its own lines is to be undone first, and stops it if it survives', async () => {
  const own = { id: 'own', path: 'a.js', line: 31, body: 'mend() throws on an empty list.' };
  const branch = await createBranch([found(OVERFLOW, RACE, LEAK), found(own, LEAK), found(own)]);
  const { report } = await branch.greploop();
  expect([1, 3].map((index) => branch.turns[index].prompt.includes('Undo that fix first'))).toEqual([
    false,
    true,
  ]);
  expect(report.stops).toEqual([{ code: 'own-lines', message: expect.stringContaining('a.js:31') }]);
});

test('a rejection without evidence is refused, and a second one ends the run with no edit', async () => {
  const branch = await createBranch([found(OVERFLOW)]);
  const { report, exitCode } = await branch.greploop((turn) =>
    triageAll(turn, { ...REJECTED, evidence: 'looks fine' }),
  );
  expect(branch.turns[1].prompt).toContain('overflow is rejected without evidence');
  expect(exitCode).toBe(10);
  expect(report).toMatchObject({
    stops: [{ code: 'blocked' }],
    rejected: [],
    remaining: [{ id: 'overflow' }],
  });
});

test("a question ends the run; the user's answer and refusals reach the agent without a new review", async () => {
  const branch = await createBranch([{ comments: [OVERFLOW] }]);
  const asked = await branch.greploop(() => ({
    outcome: 'question',
    question: 'Is there a limit?',
    context: '',
    replyWith: 'yes or no',
  }));
  expect(asked.report.stops).toEqual([
    { code: 'question', message: expect.stringContaining('Is there a limit?') },
  ]);

  const byUser = { verdict: 'rejected', basis: 'user', evidence: 'The user wants no bounds checks.' };
  const { report } = await branch.greploop(
    (turn) => triageAll(turn, byUser),
    '--answer',
    'None at all',
    '--turned-down',
    'bounds checks',
  );
  expect(branch.turns[1].prompt).toMatch(/bounds checks[\s\S]*None at all/);
  expect(report).toMatchObject({ outcome: 'complete', reviews: 1, rejected: [{ basis: 'user' }] });
});

test("the checkout's issue-budget ends it", async () => {
  const branch = await createBranch([found(OVERFLOW)], { config: { 'issue-budget': '1 turns' } });
  const { report } = await branch.greploop();
  expect(report.stops).toMatchObject([{ code: 'budget' }]);
  expect(branch.tasks()).toEqual(['triage']);
});

test('the demo shows a whole run', async () => {
  const branch = await createBranch([]);
  const { stdout, exitCode } = await branch.cli(['demo', 'greploop']);
  expect(stdout).toMatch(
    /Complete[\s\S]*confirmed gone[\s\S]*Rejected[\s\S]*Deferred[\s\S]*\+ +return Math\.max/,
  );
  expect(exitCode).toBe(0);
});

test('a deferred P0 is in the headline, and the report names the commit that it is about', async () => {
  const branch = await createBranch([{ confidence: 4, comments: [{ ...OVERFLOW, severity: 'P0' }] }]);
  const { stdout } = await branch.cli(branch.args((turn) => triageAll(turn, { verdict: 'deferred' })));
  expect(stdout).toMatch(/^Complete, but 1 deferred P0 or security finding needs your decision/);
  expect(stdout).toContain(`Branch: feature at ${branch.git('rev-parse', '--short=7', 'HEAD')}`);
});

test('a round that a higher cap began keeps its review under the first command line', async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  await branch.greploop(fixing(), '--max-reviews', '1');
  await branch.greploop(() => ({ outcome: 'blocked', reason: 'No disk.' }), '--max-reviews', '2');
  const { report } = await branch.greploop(fixing(), '--max-reviews', '1');
  expect(report).toMatchObject({ outcome: 'complete', reviews: 2, maxReviews: 2 });
});
