import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from '@agent-loop/stand-in';
import { expect, test } from 'vitest';
import {
  APPROVED,
  createProject,
  findings,
  IMPLEMENTED,
  run,
  runArgs,
  said,
  tasks,
  WILLING,
} from '../run/project.ts';
import { until } from '../support/world.ts';
import { goOffline, HOUR, hang, isRunning, withJumpingClock } from './night.ts';

test('no POST that was stored although it answered 502 is repeated', async () => {
  const world = await createProject();
  const { repo, standIn } = world;
  standIn.fault({ ...FAULTS.storedThen502, times: Infinity });
  const output = await run(world, {
    review() {
      if (tasks(world).includes('address')) return APPROVED;
      repo.inlineComment(2, { path: 'issue-1.txt', line: 1, body: 'Why?' });
      return findings('It shouts');
    },
  });

  expect(output).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  const posts = standIn.requests.filter(({ method, path }) => method === 'POST' && !path.endsWith('/labels'));
  expect(posts.map(({ path }) => path.split('/').slice(4, 6).join('/'))).toEqual([
    ...['issues/1', 'issues/1', 'pulls'], // the work log, the claim, the pull request
    ...['issues/2', 'pulls/2', 'issues/2', 'issues/2'], // findings, reply, summary, approval
  ]);
});

test.each(['SIGINT', 'SIGKILL'] as const)(
  'after %s in a turn the agent is ended, and the next turn finds its uncommitted work',
  async (signal) => {
    const world = await createProject();
    const loop = world.spawnCli(
      runArgs(world, {
        implement(turn) {
          turn.write({ 'half.txt': 'half\n' });
          return hang();
        },
      }),
    );
    const { pid } = await until(() => world.turns[0]);
    const { stdout, exitCode } = await loop.kill(signal);
    if (signal === 'SIGINT') {
      expect([exitCode, isRunning(pid)]).toEqual([0, false]);
      expect(stdout).toContain('the same command resumes');
      expect(world.repo.comments(1)[0].body).not.toContain('under way');
    }

    const implement = (turn) => {
      expect([turn.brief.retry, isRunning(pid)]).toEqual([undefined, false]);
      return WILLING.implement(turn);
    };
    expect(await run(world, { implement })).toContain('MERGE_READY #2');
    expect(world.repo.file('half.txt', 2)).toBe('half\n');
  },
);

test('Ctrl-C in a gate is no failed gate, and the turn before it is not paid for again', async () => {
  const world = await createProject({
    config: { 'quality-gates': 'test ! -f issue-1.txt || test -f ~/again || { touch ~/again; sleep 600; }' },
  });
  const loop = world.spawnCli(runArgs(world));
  await until(() => existsSync(join(world.home, 'again')));
  expect((await loop.kill('SIGINT')).exitCode).toBe(0);

  expect(await run(world)).toContain('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review']);
});

test('uncommitted work with no commit ahead outlives the clearing up of its issue', async () => {
  const world = await createProject();
  await run(world, {
    implement(turn) {
      turn.write({ 'half.txt': 'half\n' });
      return { outcome: 'blocked', reason: 'No database' };
    },
  });
  world.repo.close(1);
  await run(world);

  expect(world.repo.labels(1)).toEqual(['is-blocked']);
  expect(world.turns[0].read('half.txt')).toBe('half\n');
});

test('a night asleep counts toward neither turn-timeout nor ci-grace', async () => {
  const world = await createProject({
    config: { 'ci-grace': '5m' },
    files: { '.github/workflows/ci.yml': 'on: pull_request\n' },
  });
  const jump = withJumpingClock(world);
  const loop = world.spawnCli(
    runArgs(world, {
      async implement(turn) {
        jump(9 * HOUR);
        await ticks(world, 15);
        return WILLING.implement(turn);
      },
    }),
  );
  await loop.waitFor(/approves[\s\S]*waiting/);
  jump(9 * HOUR);
  await ticks(world, 15);
  // Had the night counted, CI would now be late, and that is the operator's to look into.
  expect(world.repo.labels(2)).toEqual([]);

  world.repo.setCheck(2, { name: 'test', conclusion: 'success' });
  await loop.waitFor('MERGE_READY #2');
  expect(tasks(world)).toEqual(['implement', 'review']);
  expect(loop.stderr).not.toContain('timed out');
});

test('offline, a failed turn and a failed gate spend no round and no retry, and the loop carries on by itself', async () => {
  const gate =
    'test ! -f issue-1.txt || test -f ~/online || { touch ~/gate; until test -f ~/offline; do sleep 0.05; done; false; }';
  const world = await createProject({ config: { 'max-rounds': 2, 'quality-gates': gate } });
  let goOnline = () => {};
  const loop = world.spawnCli(
    runArgs(world, {
      implement(turn) {
        if (world.turns.length > 1) return WILLING.implement(turn);
        goOnline = goOffline(world);
        turn.exit(1);
      },
    }),
  );
  await loop.waitFor('so it spends no round');
  goOnline();

  await until(() => existsSync(join(world.home, 'gate')));
  goOnline = goOffline(world);
  writeFileSync(join(world.home, 'offline'), '');
  await loop.waitFor(/` failed while this machine was asleep or offline/);
  writeFileSync(join(world.home, 'online'), '');
  world.repo.comment(1, 'Written while you were away.');
  goOnline();

  await loop.waitFor('MERGE_READY #2');
  expect(world.turns.map(({ brief }) => [brief.task, brief.retry])).toEqual([
    ['implement', undefined],
    ['implement', undefined],
    ['address', undefined],
    ['review', undefined],
  ]);
  expect(world.turns[2].prompt).toContain('Written while you were away.');
});

test('a gate has no terminal and no input to wait for, and one that hangs is ended and goes back to the agent', async () => {
  const gate = '! read answer && ! (: < /dev/tty) 2> /dev/null && { test ! -f slow || sleep 600; }';
  const world = await createProject({ config: { 'quality-gates': gate, 'turn-timeout': '8s' } });
  const implement = (turn) => {
    turn.write({ slow: turn.prompt.includes('did not end within turn-timeout') ? null : 'x', good: 'x' });
    return IMPLEMENTED;
  };

  expect(await run(world, { implement }, ['--role', 'executor'])).toContain('opening a pull request');
  expect([world.repo.file('slow', 2), tasks(world)]).toEqual([null, ['implement', 'implement']]);
});

test('a push that would ask for a password stops with the fix, one that hangs is ended, and neither costs the turn', async () => {
  const world = await createProject({ config: { 'turn-timeout': '8s' } });
  const hook = join(world.repo.remote, 'hooks/pre-receive');
  // A stand-in for ssh, which asks on the terminal when it has one.
  const ssh = world.addProgram(
    'asking-ssh',
    `if (: < /dev/tty) 2> /dev/null; then sleep 600; fi; echo 'Permission denied (password).' >&2; exit 255`,
  );
  world.git('config', 'core.sshCommand', ssh);
  world.git('config', 'remote.origin.pushurl', 'ssh://git@127.0.0.1/operator/widgets');
  const refused = await world.cli(runArgs(world, {}, '--role', 'executor'));
  expect([refused.exitCode, refused.stderr]).toEqual([
    2,
    expect.stringContaining('work in the checkout without a prompt'),
  ]);

  world.git('config', '--unset', 'remote.origin.pushurl');
  writeFileSync(hook, `#!/bin/sh\ntest -f hung || { echo $$ > hung; exec sleep 600; }\n`, { mode: 0o755 });
  expect(await run(world, {}, ['--role', 'executor'])).toContain('git push passed its deadline');
  expect(isRunning(Number(readFileSync(join(world.repo.remote, 'hung'), 'utf8')))).toBe(false);
  expect([tasks(world), said(world, 1).length, world.repo.pulls().length]).toEqual([['implement'], 1, 1]);
});

/** Waits until the loop has looked at the forge that many more times. */
async function ticks({ standIn }, count: number) {
  const looks = () => standIn.requests.filter(({ path }) => path.endsWith('/pulls/comments')).length;
  const wanted = looks() + count;
  await until(() => looks() >= wanted);
}
