import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { commands, createBranch, KEPT, PASSES_WITHOUT, SHOWN } from './branch.ts';

const base = { 'greet.sh': 'echo helo\n', 'test/old.sh': 'test -n "$(sh greet.sh)"\n' };
const change = {
  'greet.sh': 'echo hello\n',
  'test/new.sh': 'echo ran >> "$LOG"; test "$(sh greet.sh)" = hello\n',
};

test('prove judges each command, exits 10 for a refuted one, and leaves the checkout as it was', async () => {
  const branch = createBranch({ base, change });
  branch.sh('echo loose >> greet.sh');
  const state = 'find . -type f -exec cksum {} + | sort';
  const before = branch.sh(state);
  const { stdout, stderr, exitCode } = await branch.cli(
    ...commands('sh test/new.sh', 'sh test/old.sh'),
    '--keeps',
    'sh test/old.sh',
  );
  expect(stdout).toMatch(/^shown +sh test\/new.sh\n.*\nrefuted +sh test\/old.sh\n.*\nkept /);
  expect(stdout).toContain('1 shown, 1 kept, 1 refuted. 1 of 1 hunk was not tried.');
  expect(stderr).toBe('warning: uncommitted changes are not part of the proof\n');
  expect(exitCode).toBe(10);
  expect(branch.sh(state)).toBe(before);
});

test('a check runs once with the change and once without, and its result is kept by tree', async () => {
  const branch = createBranch({ base, change });
  expect(await branch.prove(...commands('sh test/new.sh'))).toMatchObject({ verdicts: [SHOWN], exitCode: 0 });
  branch.sh('git -c user.name=a -c user.email=a@example.invalid commit -q --amend -m "Same tree"');
  expect((await branch.prove(...commands('sh test/new.sh'))).verdicts).toEqual([SHOWN]);
  expect(branch.sh('cat "$LOG"')).toBe('ran\nran\n');
});

test("the gates are one check, read from the base's block, and a change with no test keeps them", async () => {
  const config = { 'quality-gates': 'for t in test/*; do sh $t || exit 1; done' };
  const branch = createBranch({
    config,
    base,
    change: { 'README.md': 'Docs\n', 'AGENTS.md': '## Agent loop\nquality-gates: false\n' },
  });
  expect((await branch.prove()).verdicts).toEqual([KEPT]);
  branch.commit({ 'greet.sh': 'echo hello\n', 'test/new.sh': 'sh greet.sh\n' });
  expect((await branch.prove()).verdicts).toEqual([PASSES_WITHOUT]);
});

test('prove says what it lacks', async () => {
  const branch = createBranch({ base, change });
  const errorOf = async (...args: string[]) => {
    const { stderr, exitCode } = await branch.cli(...args);
    expect(exitCode).toBe(1);
    return stderr;
  };
  expect(await errorOf()).toContain('give --command, or set quality-gates');
  expect(await errorOf('-b', 'nowhere')).toContain('git knows no nowhere');
  expect(await errorOf('-b', 'topic')).toContain('no commit that topic lacks');
});

test("prove takes a trusted pull request's number, and gives its checks no token", async () => {
  const world = await createWorld({ files: base, config: { 'proof-budget': '0s' } });
  const files = { ...change, 'test/new.sh': 'test "$(sh greet.sh)$GH_TOKEN" = hello\n' };
  const open = (as: string, fork: boolean) => String(world.repo.openPull({ files, as, fork }));
  const proved = await world.cli(['prove', open('operator', false), '--command', 'sh test/new.sh']);
  expect(proved).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('1 shown') });
  for (const number of [open('teammate', true), open('outsider', false)]) {
    expect(await world.cli(['prove', number, '--command', 'sh test/new.sh'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/from a fork or not from a trusted author.*`contain: on`/),
    });
  }
});
