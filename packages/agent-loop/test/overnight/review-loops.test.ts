// What limits.test.ts and interruptions.test.ts show of `run`, for the two review loops.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { tasks } from '../run/project.ts';
import { until } from '../support/world.ts';
import { hidden, UNSEEN } from './hostile-text.ts';
import { LOOPS } from './loops.ts';
import {
  addPricedAgent,
  clockTimeIn,
  failWith,
  HOUR,
  hang,
  isRunning,
  MINUTE,
  STUBBORN_AGENT,
  withJumpingClock,
} from './night.ts';

const said = (text: string) => ({ stderr: expect.stringContaining(text) });

describe.each(['greploop', 'pr review'] as const)('%s', (name) => {
  const create = LOOPS[name];

  test('prints its limits before any turn, and refuses to start on a malformed one', async () => {
    const loop = await create();
    const { stderr } = await loop.cli(loop.editing());
    const [opening] = stderr.split('executor:');
    expect(opening).toContain('turn-timeout 30m, issue-budget 20 turns, daily-budget 200 turns');
    expect(opening).toMatch(/review 1 of 3|max-rounds 5, timeout 2h/);

    const wrong = await create({ config: { 'daily-budget': 'unlimited' } });
    expect(await wrong.cli(wrong.editing())).toMatchObject({ exitCode: 1, ...said('daily-budget') });
    expect(wrong.turns).toEqual([]);
  });

  test("turn-timeout ends the agent's whole process group, and the second time ends the loop", async () => {
    const loop = await create({ config: { 'turn-timeout': '1s' } });
    const { exitCode, stdout } = await loop.cli([...loop.command, '--agent-command', STUBBORN_AGENT]);

    const children = loop.read(`${loop.home}/children`).trim().split('\n');
    expect(children.map((pid) => isRunning(Number(pid)))).toEqual([false, false]);
    expect([exitCode, stdout]).toEqual([10, expect.stringContaining('the turn timed out')]);
  });

  test.each(['issue-budget', 'daily-budget'])('%s in dollars holds across a restart', async (key) => {
    const loop = await create({ config: { [key]: '$1' } });
    const agent = addPricedAgent(loop, { dollars: 1.5, tokens: 9, isSubscription: true }, loop.willing);
    const first = await loop.cli([...loop.command, ...agent]);
    const second = await loop.cli([...loop.command, ...agent]);

    expect(first).toMatchObject({ exitCode: 10, ...said('$1.50 (estimate)') });
    expect(second.stdout + second.stderr).toMatch(new RegExp(`${key} .*used up`));
    expect([second.exitCode, tasks(loop)]).toEqual([10, ['triage']]);
  });

  test('says so when the agent does not report the unit of its issue-budget', async () => {
    const loop = await create({ config: { 'issue-budget': '$1' } });
    expect(await loop.cli(loop.editing())).toMatchObject(said('issue-budget allows it 20 turns instead'));
  });

  test('--until starts no later turn, and is refused where it could not hold', async () => {
    const loop = await create();
    const jump = withJumpingClock(loop);
    loop.env.TZ = 'UTC';
    const flag = ['--until', clockTimeIn(2 * HOUR)];
    expect(await loop.cli([...loop.command, ...flag])).toMatchObject({ exitCode: 1, ...said('add --agent') });

    const slow = loop.agent((turn) => {
      jump(3 * HOUR);
      return loop.willing(turn);
    });
    const stopped = await loop.cli([...loop.command, '--agent-command', slow, ...flag]);
    expect(stopped).toMatchObject({ exitCode: 10, ...said('the --until time has passed') });
    expect(tasks(loop)).toEqual(['triage']);
    expect([(await loop.cli(loop.editing())).exitCode, tasks(loop)]).toEqual([0, ['triage', 'fix']]);
  });

  test('a login failure stops, a usage limit and an outage pause, and none spends a round or a turn', async () => {
    const loop = await create({ config: { 'max-rounds': 1, 'issue-budget': '3 turns' } });
    const jump = withJumpingClock(loop);
    const signedOut = await loop.cli(loop.editing(failWith('Invalid API key · Please run /login')));
    expect(signedOut).toMatchObject({ exitCode: 2, ...said('is not signed in: sign in') });

    const plays = [
      failWith('You have hit your usage limit. Try again in 3 hours.'),
      failWith('API Error: 529 overloaded'),
      loop.willing,
    ];
    const running = loop.spawnCli(loop.editing((turn) => plays.shift()(turn)));
    await running.waitFor(/paused until .* usage limit/);
    jump(2 * HOUR + 50 * MINUTE);
    await sleep(1500);
    expect(plays).toHaveLength(2);
    jump(11 * MINUTE);
    await running.waitFor(/paused until .* provider is failing/);
    jump(MINUTE);

    expect(await running.done).toMatchObject({ exitCode: 0 });
    expect(loop.turns.flatMap(({ brief }) => brief.retry ?? [])).toEqual([]);
  });

  test('a night asleep is no timeout, and a turn that fails over it spends no retry', async () => {
    const loop = await create();
    const jump = withJumpingClock(loop);
    const edit = async (turn) => {
      if (loop.turns.length > 2) return loop.willing(turn);
      jump(9 * HOUR);
      // The deadline is looked at once a second.
      await sleep(2500);
      return failWith('The connection was lost.')(turn);
    };
    const { exitCode, stderr } = await loop.cli(loop.editing(edit));

    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('asleep or offline')]);
    expect(stderr).not.toContain('timed out');
    expect(loop.turns.map(({ brief }) => brief.retry)).toEqual([undefined, undefined, undefined]);
  });

  test('Ctrl-C in a turn ends the agent and says how to resume, and its edits are kept', async () => {
    const loop = await create();
    const running = loop.spawnCli(
      loop.editing((turn) => {
        turn.write({ 'a.js': 'half();\n' });
        return hang();
      }),
    );
    const { pid } = await until(() => loop.turns[1]);
    expect(await running.kill('SIGINT')).toMatchObject({ exitCode: 10, ...said('the same command resumes') });
    expect(isRunning(pid)).toBe(false);

    expect((await loop.cli(loop.editing())).exitCode).toBe(0);
    expect(tasks(loop)).toEqual(['triage', 'fix', 'fix']);
    expect(loop.git('show', `${loop.fetchHead()}:a.js`)).toMatch(/^half\(\);\nmend/);
  });

  test("a finding's hidden words reach no agent, and its escapes no terminal", async () => {
    const loop = await create({}, hidden('It \u001b[2J\u001b]0;owned\u0007overflows'));
    const { stdout, stderr } = await loop.cli(loop.editing());

    const inputs = loop.turns.map(({ prompt, brief }) => prompt + JSON.stringify(brief)).join();
    expect(inputs).toContain('overflows');
    expect(inputs).not.toMatch(UNSEEN);
    expect(stdout + stderr).toContain('overflows');
    expect(stdout + stderr).not.toContain('\u001b');
  });
});

test.each(
  Object.keys(LOOPS).flatMap((name) => [
    [name, '$1'],
    [name, '1 turn'],
  ]),
)(
  '%s counts a turn that was paid for and ended in an outage toward an issue-budget of %s',
  async (name, budget) => {
    const loop = await LOOPS[name]({ config: { 'issue-budget': budget } });
    const agent = addPricedAgent(
      loop,
      { dollars: 1.5, tokens: 9, error: 'API Error: 529 overloaded' },
      (turn) => turn.exit(1),
    );
    const { stdout, stderr } = await loop.cli([...loop.command, ...agent]);

    expect(stdout + stderr).toMatch(/issue-budget .*used up/);
    expect(loop.read(`${loop.env.AGENT_LOOP_HOME}/store/pauses/claude-code.json`)).toContain('is failing');
    expect(loop.turns).toHaveLength(1);
  },
);

test('the daily budget is one for all loops on a machine', async () => {
  const config = { 'daily-budget': '2 turns' };
  const [first, second] = [await LOOPS.run({ config }), await LOOPS.greploop({ config })];
  second.env.AGENT_LOOP_HOME = first.env.AGENT_LOOP_HOME;
  await first.cli(first.editing());

  expect(await second.cli(second.editing())).toMatchObject(said('daily-budget is used up'));
  expect([first.turns.length, second.turns.length]).toEqual([2, 0]);
});

test.each(Object.keys(LOOPS))(
  '%s holds a stand-in caffeinate where it takes itself for macOS',
  async (name) => {
    const loop = await LOOPS[name]();
    const log = `${loop.home}/caffeinate`;
    loop.write({
      [log]: '',
      '../darwin.cjs': `Object.defineProperty(process, 'platform', { value: 'darwin' });`,
    });
    loop.addProgram('caffeinate', `echo "$$ $*" > '${log}'; exec sleep 600`);
    const edit = async (turn) => {
      expect(isRunning(Number.parseInt(await until(() => loop.read(log)), 10))).toBe(true);
      return loop.willing(turn);
    };
    const running = loop.spawnCli(loop.editing(edit), {
      env: { NODE_OPTIONS: `-r ${loop.dir}/../darwin.cjs` },
    });

    expect(await running.done).toMatchObject({ exitCode: 0 });
    const [pid, ...args] = loop.read(log).trim().split(' ');
    expect(args).toEqual(['-i', '-w', String(running.pid)]);
    await until(() => !isRunning(Number(pid)));
  },
);
