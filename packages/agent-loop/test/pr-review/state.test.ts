import { expect, test } from 'vitest';
import { handIn, nextBrief } from '../open-agent/steps.ts';
import { firstCommandOf } from '../support/skills.ts';
import { until } from '../support/world.ts';
import { BUG, CLEAN, createPull, fix, HOLE, listen, REJECTED, scored, triage } from './pull.ts';

test('one loop holds a pull request at a time, on this machine and on another', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  const rivals = [];
  const report = await pull.review([], {
    async fix(turn) {
      rivals.push(await pull.review(), await pull.review([], {}, pull.machine()));
      return fix(turn);
    },
  });
  expect(rivals).toMatchObject([{ exitCode: 3 }, { exitCode: 3, outcome: 'held' }]);
  expect([report.outcome, pull.tasks()]).toEqual(['passed', ['triage', 'fix']]);
});

test('a kill after each write of a whole loop posts nothing twice, and pays for no turn twice', async () => {
  const pull = await createPull([scored(2, BUG, HOLE), CLEAN], { bot: { reviewsPushes: false } });
  const notes = listen(pull);
  const script = { triage: triage([HOLE, REJECTED]) };
  const seen = new Set();
  let running = null;
  let kills = 0;
  for (const method of ['POST', 'PATCH', 'PUT', 'DELETE']) {
    pull.standIn.fault({
      method,
      times: 100,
      async after({ path, body }) {
        // A write that is safe to repeat would otherwise never be got past.
        const write = JSON.stringify([method, path, body]);
        if (!seen.has(write)) await running.kill();
        seen.add(write);
      },
    });
  }
  async function runToEnd() {
    for (; ; kills++) {
      running = pull.spawnCli(pull.args(['--merge', '--timeout', '4'], script));
      const { exitCode } = await running.done;
      if (exitCode !== null) return exitCode;
    }
  }
  expect(await runToEnd()).toBe(10);
  pull.repo.comment(1, 'dismiss');
  expect(await runToEnd()).toBe(0);

  const posts = pull.bodies().map((body) => body.split('\n')[0]);
  expect(kills).toBeGreaterThan(12);
  expect(posts).toEqual([...new Set(posts)]);
  expect([pull.tasks(), pull.replies().length, pull.requests().length]).toEqual([['triage', 'fix'], 2, 1]);
  expect([pull.commits('main').length, pull.repo.head('feature')]).toEqual([1, null]);
  expect(notes().map(({ event }) => event)).toEqual(['question', 'merged']);
});

test('a machine that dies after its push has still spent the round', async () => {
  const pull = await createPull([scored(2, BUG), scored(3, BUG)]);
  const running = pull.spawnCli(pull.args());
  pull.standIn.fault({
    method: 'POST',
    path: /replies$/,
    status: 500,
    before: async () => void (await running.kill()),
  });
  await running.done;
  expect(await pull.review(['--max-rounds', '1'], {}, pull.machine())).toMatchObject({
    outcome: 'stalled',
    rounds: 1,
  });
});

test('review-state.json is listed, picked up, and then holds on a machine without it', async () => {
  const pull = await createPull([scored(2, BUG), scored(3, BUG)]);
  const state = {
    'Operator/Widgets#1': { rounds: 2, maxRounds: 3, lastScore: 2, sameScoreCount: 0 },
    'acme/other#7': { rounds: 1, maxRounds: 5, lastScore: null, sameScoreCount: 0 },
  };
  pull.write({ 'review-state.json': `\uFEFF${JSON.stringify(state, null, 2).replaceAll('\n', '\r\n')}` });
  expect(JSON.parse((await pull.cli(['pr', 'status', '--json'])).stdout)).toEqual(state);
  const stalled = { outcome: 'stalled', rounds: 3, maxRounds: 3 };
  expect(await pull.review()).toMatchObject(stalled);
  expect(pull.commits()).toEqual([expect.stringContaining('(round 3)')]);
  expect(await pull.review([], {}, pull.machine())).toMatchObject(stalled);

  pull.write({ 'review-state.json': '{"operator/widgets#1": {"rounds": "two"}}' });
  expect(await pull.review()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('operator/widgets#1.rounds'),
  });
});

test("the bot's event starts the loop; a stranger's does not, nor one of another repository", async () => {
  const pull = await createPull([CLEAN]);
  const onEvent = (login: string, repo = 'operator/widgets') => {
    const event = {
      repository: { full_name: repo },
      issue: { number: 1, pull_request: {} },
      comment: { user: { login } },
    };
    pull.write({ 'event.json': JSON.stringify(event) });
    return pull.cli(pull.args().with(2, '--event=event.json'));
  };
  expect(await onEvent('stranger')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('not trusted'),
  });
  expect(await onEvent('greptile-apps[bot]', 'acme/other')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('clone of acme/other'),
  });
  expect(pull.bodies()).toEqual([]);
  expect(await onEvent('greptile-apps[bot]')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Passed/),
  });
});

test('a token whose posts would not count is refused with the fix', async () => {
  const pull = await createPull([CLEAN], {
    config: { 'trusted-authors': 'teammate' },
    pull: { as: 'teammate' },
  });
  expect(await pull.review()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('trusted-authors'),
  });
});

test('with no agent named, next and done take it to a pass', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  expect(await pull.cli(['pr', 'review', '1', '--interval', '0.1'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^WAIT/),
  });
  const id = String(pull.repo.pull(1).inlineComments[0].id);
  await handIn(pull, await nextBrief(pull), { outcome: 'triaged', verdicts: [{ id, verdict: 'fix' }] });
  await handIn(
    pull,
    await nextBrief(pull),
    { outcome: 'done', summary: 'Mended.', files: ['a.js'] },
    { 'a.js': 'mend();\n' },
  );
  const end = await until(async () => {
    const result = await pull.cli(['next', '--wait']);
    return /^WAIT/m.test(result.stdout) ? null : result;
  });
  expect(end).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Passed: Greptile gave') });
  expect([pull.commits().length, pull.git('status', '--porcelain')]).toEqual([1, '']);
});

test('the demo takes a pull request from 2/5 to merged', async () => {
  const { cli } = await createPull([CLEAN]);
  const { stdout, exitCode } = await cli(['demo', 'pr-review']);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/Merged: [\s\S]*2\/5, then 5\/5[\s\S]*\+ +return Math.max/),
  ]);
});

test("stop gives up an open agent's hold on the pull request", async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  await pull.cli(['pr', 'review', '1']);
  await nextBrief(pull);
  expect(await pull.cli(['stop'])).toMatchObject({ exitCode: 0 });
  expect(await pull.review([], {}, pull.machine())).toMatchObject({ outcome: 'passed', rounds: 1 });
});

test("the skill's command hands the turns to its own agent, although the block names one to launch", async () => {
  const pull = await createPull([scored(2, BUG)], { config: { agents: 'claude-code' } });
  expect((await pull.cli([...firstCommandOf('pr-review'), '1'])).stdout).toMatch(/^WAIT/);
  expect((await pull.cli(['next', '--wait'])).stdout).toContain('BRIEF triage the findings on #1');
});
