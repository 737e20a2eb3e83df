import { existsSync } from 'node:fs';
import type { CliReview } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import { until } from '../support/world.ts';
import { CLEAN, createBranch, fixAll, fixing, found, MESSAGE, OVERFLOW, SOURCE } from './branch.ts';

const REVIEW = 'review --json';
const LOST = { exitCode: 1, stderr: 'error: socket hang up\n' };

function heldReview() {
  let finish = (_: CliReview) => {};
  return { result: new Promise<CliReview>((resolve) => (finish = resolve)), finish };
}

test('each preflight failure names its fix, and starts no review', async () => {
  const branch = await createBranch([CLEAN]);
  async function expectRefusal(cause: RegExp, options = {}) {
    const { stderr, stdout, exitCode } = await branch.cli(branch.args(fixing()), options);
    expect({ stderr, stdout, exitCode }).toEqual({
      stderr: expect.stringMatching(cause),
      stdout: '',
      exitCode: 1,
    });
  }
  branch.write({ 'draft.js': 'mine();\n' });
  await expectRefusal(/dirty.*draft\.js/);
  branch.greptile.isSignedIn = false;
  await expectRefusal(/greptile login/);
  branch.greptile.version = '2.4.0';
  await expectRefusal(/version 3 or later.*2\.4\.0/);
  await expectRefusal(/not installed/, { env: { PATH: `${branch.root}/tools` } });
  branch.git('switch', '--quiet', '--detach');
  await expectRefusal(/detached/);
  branch.git('remote', 'remove', 'origin');
  await expectRefusal(/no remote/);
  await expectRefusal(/not in a git repository/, { cwd: branch.root });
  expect(branch.greptile.calls.filter((call) => /review|login/.test(call))).toEqual([]);
  expect(branch.git('status', '--porcelain')).toBe('?? draft.js');
});

test('a review that timed out is fetched by its id, waiting while status says that it is in flight', async () => {
  const held = heldReview();
  const { greptile, greploop } = await createBranch(() => held.result);
  let looks = 0;
  greptile.intercept = (line, perform) => {
    if (line === REVIEW) void perform();
    const [run] = greptile.runs;
    if (run?.status !== 'IN_FLIGHT') return undefined;
    if (line.includes('status')) return perform().finally(() => ++looks === 1 && held.finish(CLEAN));
    return {
      exitCode: 1,
      stderr: `error: took longer than 30 minutes\n  Continue later with: greptile review show ${run.id}\n`,
    };
  };
  const { report, stderr } = await greploop();
  expect(stderr).toContain('still running');
  expect([report.outcome, greptile.runs.length]).toEqual(['complete', 1]);
});

test('a failure that names no run is recovered through status, but never from an earlier run', async () => {
  const { greptile, greploop } = await createBranch([CLEAN]);
  greptile.intercept = (line, perform) => (line === REVIEW ? perform().then(() => LOST) : undefined);
  expect((await greploop()).report.outcome).toBe('complete');

  greptile.intercept = (line) => (line.startsWith(REVIEW) ? LOST : undefined);
  const otherBase = await greploop(fixing(), '-b', 'main');
  expect(otherBase).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('socket hang up'),
  });
});

test('a run that failed on the server is reported, and only a new command asks again', async () => {
  const { greptile, greploop } = await createBranch([null, CLEAN]);
  expect([(await greploop()).exitCode, greptile.runs.length]).toEqual([2, 1]);
  expect([(await greploop()).exitCode, greptile.runs.length]).toEqual([0, 2]);
});

test.each([
  ['malformed', '{"comments":[{"pa', 'not valid JSON'],
  ['huge', `{"comments":[],"summary":"${'x'.repeat(6_000_000)}"}`, 'too large'],
])('%s output is an error that leaves the branch untouched', async (_, stdout, cause) => {
  const branch = await createBranch([]);
  branch.greptile.intercept = (line) => (line === REVIEW ? { exitCode: 0, stdout } : undefined);
  expect(await branch.greploop()).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
  expect([branch.commits(), branch.turns, branch.git('status', '--porcelain')]).toEqual([[], [], '']);
});

test('killed in a review, in a fix and just after its commit, it pays for nothing twice', async () => {
  const held = heldReview();
  const branch = await createBranch(({ number }) => (number === 1 ? held.result : CLEAN));
  const [committed, released] = [`${branch.home}/committed`, `${branch.home}/released`];
  branch.write({
    '.git/hooks/post-commit': `#!/bin/sh\ntouch '${committed}'\nwhile [ -e '${committed}' ] && [ ! -e '${released}' ]; do sleep 0.1; done\n`,
  });

  const inReview = branch.spawnCli(branch.args(fixing()));
  await until(() => branch.greptile.runs.length === 1);
  expect(await branch.greploop()).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining(`process ${inReview.pid}`),
  });
  await inReview.kill();
  held.finish(found(OVERFLOW));

  const inFix = branch.spawnCli(
    branch.args(fixing((turn) => new Promise(() => turn.write({ 'a.js': `half();\n${SOURCE}` })))),
  );
  await until(() => branch.read('a.js').startsWith('half'));
  await inFix.kill();

  const afterCommit = branch.spawnCli(branch.args(fixAll));
  await until(() => existsSync(committed));
  await afterCommit.kill();
  branch.write({ '../home/released': '' });

  const { report } = await branch.greploop();
  expect(report).toMatchObject({ outcome: 'complete', reviews: 2, fixed: [{ status: 'confirmed' }] });
  expect([branch.greptile.runs.length, branch.tasks(), branch.commits()]).toEqual([
    2,
    ['triage', 'fix', 'fix'],
    [MESSAGE],
  ]);
  expect(branch.git('show', 'HEAD:a.js')).toBe(`half();\n${SOURCE}mend();`);
});

test('a result that the agent had written before the kill is not asked for again', async () => {
  const branch = await createBranch([{ comments: [OVERFLOW] }]);
  const result = JSON.stringify({ outcome: 'triaged', verdicts: [{ id: 'overflow', verdict: 'deferred' }] });
  const agent = `echo '${result}' > "$AGENT_LOOP_RESULT"; touch "$HOME/written"; sleep 100`;
  const first = branch.spawnCli(['greploop', '--agent-command', agent]);
  await until(() => existsSync(`${branch.home}/written`));
  await first.kill();
  expect((await branch.greploop()).report).toMatchObject({
    outcome: 'complete',
    deferred: [{ id: 'overflow' }],
  });
  expect(branch.turns).toEqual([]);
});

test('Ctrl-C says how to resume, and does not pass for complete', async () => {
  const branch = await createBranch(() => heldReview().result);
  const running = branch.spawnCli(branch.args(fixing()));
  await until(() => branch.greptile.runs.length === 1);
  expect(await running.kill('SIGINT')).toMatchObject({
    exitCode: 10,
    stderr: expect.stringContaining('the same command resumes'),
  });
});
