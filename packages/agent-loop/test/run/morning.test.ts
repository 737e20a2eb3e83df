import { expect, test } from 'vitest';
import { createBranch, fixing, found, OVERFLOW } from '../greploop/branch.ts';
import { BUG, CLEAN, createPull, scored, triage } from '../pr-review/pull.ts';
import { until } from '../support/world.ts';
import { APPROVED, createProject, findings, IMPLEMENTED, QUESTION, run, runArgs } from './project.ts';

const MINUTE = 60_000;

async function json(machine, ...args) {
  const { stdout, stderr, exitCode } = await machine.cli([...args, '--json']);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
}

test('status answers the morning questions, the same on a machine that ran nothing', async () => {
  const world = await createProject();
  for (const title of ['Pick a colour', 'Reach the database', 'Later']) world.repo.createIssue({ title });
  await run(
    world,
    {
      implement({ brief, write }) {
        if (brief.issue === 2) return QUESTION;
        if (brief.issue === 3) return { outcome: 'blocked', reason: 'there is no \x1b[31mdatabase' };
        write({ 'greet.test.js': "test.skip('greets', () => {});\n" });
        return IMPLEMENTED;
      },
      review: () => ({
        ...APPROVED,
        beforeMerge: [`Open the page; expect a greeting ${'again '.repeat(20)}`],
      }),
    },
    ['1', '2', '3'],
  );
  world.repo.push('main', { 'other.txt': 'x\n' });

  const elsewhere = world.machine();
  const status = await json(elsewhere, 'status');
  expect(status).toMatchObject({
    needsYou: [
      { issue: 2, state: 'question', message: 'the executor asks: Which colour?', replyWith: 'red or blue' },
      { issue: 1, pr: 5, state: 'ready', behind: 1, flags: [expect.stringContaining('greet.test.js')] },
    ],
    inProgress: [],
    parked: [{ issue: 3, message: expect.stringMatching(/^there is no database\. To resume/) }],
    queued: [4],
    spend: { listed: { turns: 4 }, thisMachineToday: { turns: 0 } },
    quota: { limit: 5000 },
  });
  const here = await json(world, 'status');
  expect([here.needsYou, here.parked]).toEqual([status.needsYou, status.parked]);
  expect(here.spend.thisMachineToday.turns).toBe(4);

  const before = world.standIn.requests.length;
  const { stdout } = await elsewhere.cli(['status']);
  expect(stdout).toMatch(
    /Needs you \(2\).*Reply with: red or blue.*1 commit behind.*Before you merge: Open the page.*Flagged: .*In progress \(0\).*Queued: #4.*Parked \(1\).*Spend.*GitHub quota/s,
  );
  expect(stdout.split('\n').filter((line) => line.length > 80 || line.includes('\x1b'))).toEqual([]);
  expect(world.standIn.requests.slice(before).filter(({ method }) => method !== 'GET')).toEqual([]);
});

test('status shows the silent role, a turn under way, and follows them with --watch', async () => {
  const world = await createProject();
  await run(world, {}, ['--role', 'executor']);
  expect(await json(world, 'status')).toMatchObject({
    inProgress: [{ pr: 2, state: 'waiting', turn: 'reviewer' }],
    silentRoles: [],
  });

  world.standIn.clock.advance(25 * MINUTE);
  const watch = world.spawnCli(['status', '--watch']);
  await watch.waitFor(/the reviewer has been silent for 25m/);
  const isSeen = () => watch.stdout.includes('the reviewer is at work');
  await run(world, { review: () => until(isSeen).then(() => APPROVED) }, ['--role', 'reviewer']);
  await watch.waitFor('ready to merge');
  expect((await watch.kill('SIGINT')).exitCode).toBe(0);
});

test("log shows each turn, whole where it ran and from the forge's record elsewhere", async () => {
  const world = await createProject();
  const reviews = [{ outcome: 'nonsense' }, findings('It says goodbye'), APPROVED];
  await run(world, { review: () => reviews.shift() });

  const history = await json(world, 'log', '1');
  expect(history.turns.map(({ task, ending }) => `${task} ${ending.result?.outcome ?? ending.kind}`)).toEqual(
    ['implement done', 'review failed', 'review findings', 'address done', 'review approve'],
  );
  expect(history.turns.map(({ brief }) => brief)).toEqual(world.turns.map(({ brief }) => brief));
  expect(await json(world, 'log', '#2')).toEqual(history);
  expect((await world.cli(['log', '2'])).stdout).toMatch(
    /1\. executor: implement, \d{4}-[^\n]*\ds, cost not reported.*Issue #1: Greet people.*Result: refused.*It says goodbye.*Total: 5 turns/s,
  );
  expect((await world.cli(['log', '2', '--full'])).stdout).toContain('Ground rules');

  const elsewhere = await json(world.machine(), 'log', '1');
  expect(elsewhere.turns.map(({ task, brief }) => [task, brief])).toEqual(
    history.turns.map(({ task }) => [task, null]),
  );
  expect(elsewhere.turns.map(({ ending }) => ending.text)).toEqual([
    expect.stringContaining('Adds the greeting.'),
    undefined,
    expect.stringContaining('It says goodbye'),
    expect.stringContaining('Pushed fix'),
    expect.stringContaining('LGTM'),
  ]);
  expect(await world.cli(['log', '99'])).toMatchObject({
    exitCode: 1,
    stderr: 'agent-loop: operator/widgets has no issue or pull request #99: check the number\n',
  });
});

test('run --json gives each turn with its time and cost', async () => {
  const world = await createProject();
  const { stdout } = await world.cli(runArgs(world, {}, '--until-idle', '--json'));
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.filter(({ event }) => event === 'turn-ended').map(({ turn }) => turn)).toMatchObject([
    { role: 'executor', task: 'implement', durationMs: expect.any(Number), spend: { dollars: null } },
    { role: 'reviewer', task: 'review' },
  ]);
});

test('status and log cover pr review', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  await pull.review([], { triage: triage([BUG, { verdict: 'escalate', evidence: 'It breaks the API.' }]) });
  expect((await json(pull.machine(), 'status')).needsYou).toMatchObject([
    { loop: 'pr-review', pr: 1, state: 'question', replyWith: expect.stringContaining('dismiss') },
  ]);

  pull.repo.comment(1, 'Change it.');
  await pull.review();
  expect((await json(pull.machine(), 'status')).needsYou).toMatchObject([
    { loop: 'pr-review', state: 'ready', rounds: 2, behind: 0, spend: { turns: 3 } },
  ]);
  pull.repo.setCheck(1, { name: 'test', conclusion: 'failure' });
  expect((await json(pull, 'status')).needsYou).toMatchObject([
    { state: 'stuck', message: expect.stringContaining('test failed') },
  ]);
  expect((await json(pull, 'log', '1')).turns.map(({ task }) => task)).toEqual(['triage', 'triage', 'fix']);
});

test('status shows a greploop that left work, until its branch moves', async () => {
  const branch = await createBranch([found(OVERFLOW)]);
  await branch.greploop(fixing(), '--max-reviews', '1');
  branch.env.GH_TOKEN = branch.standIn.tokenOf('operator');
  expect((await json(branch, 'status')).needsYou).toMatchObject([
    { loop: 'greploop', state: 'stuck', rounds: 1, message: expect.stringContaining('--max-reviews 2') },
  ]);
  branch.git('commit', '--allow-empty', '-m', 'Mend it by hand');
  expect((await json(branch, 'status')).needsYou).toEqual([]);
});
