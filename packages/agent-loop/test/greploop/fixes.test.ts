import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  CLEAN,
  createBranch,
  edited,
  fixAll,
  fixing,
  found,
  LEAK,
  MESSAGE,
  OVERFLOW,
  SOURCE,
} from './branch.ts';

test('a fix that adds a suppression is set aside as a patch, and the honest one is committed', async () => {
  const branch = await createBranch([found(OVERFLOW, LEAK), { comments: [OVERFLOW], confidence: 4 }]);
  const silenced = `// eslint-disable-next-line\n${SOURCE}`;
  const { report } = await branch.greploop(
    fixing((turn) => edited(turn, { 'a.js': silenced, 'b.js': 'close();\n' })),
  );
  expect(report).toMatchObject({
    outcome: 'complete',
    fixed: [{ id: 'leak' }],
    deferred: [{ id: 'overflow', evidence: expect.stringContaining('adds a suppression') }],
    uncommitted: [],
  });
  expect(branch.git('show', '--format=', '--name-only')).toBe('b.js');
  branch.git('apply', report.patches[0]);
  expect(branch.read('a.js')).toBe(silenced);
});

test('a round whose only fix edits Greptile config and deletes a test makes no commit, and ends the loop', async () => {
  const branch = await createBranch([found(OVERFLOW)], {
    files: { 'a.test.js': "test('counts', () => {});\n" },
  });
  const { report, exitCode } = await branch.greploop(
    fixing((turn) => edited(turn, { 'greptile.json': '{}\n', 'a.test.js': null })),
  );
  expect(report).toMatchObject({ stops: [{ code: 'no-commit' }], fixed: [], deferred: [{ id: 'overflow' }] });
  expect([exitCode, branch.commits(), branch.git('status', '--porcelain')]).toEqual([10, [], '']);
});

test('a report of files that did not change, or are outside the clone, makes no commit', async () => {
  const branch = await createBranch([found(OVERFLOW)]);
  const { report } = await branch.greploop(
    fixing(() => ({ outcome: 'done', summary: 'Done.', files: ['a.js', '../x', '*'] })),
  );
  expect(report).toMatchObject({
    stops: [{ code: 'no-commit' }],
    fixed: [],
    remaining: [{ id: 'overflow' }],
  });
});

test('a file is committed when only its folder, or only its fix, names it', async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  const { report } = await branch.greploop(
    fixing((turn) => ({
      ...edited(turn, {
        'a.js': `${SOURCE}bound();\n`,
        'lib/in/bound.js': 'bound\n',
        'library.js': 'stray\n',
      }),
      files: ['lib/'],
      fixes: [{ id: 'overflow', files: ['./a.js', 'lib/'] }],
    })),
  );
  expect(branch.git('show', '--name-only', '--format=')).toBe('a.js\nlib/in/bound.js');
  expect(report).toMatchObject({ outcome: 'complete', uncommitted: ['library.js'] });
});

test("a reported folder does not take the user's file in it along", async () => {
  const branch = await createBranch(() => {
    branch.write({ 'lib/mine.js': 'mine\n' });
    return found(OVERFLOW);
  });
  const { report } = await branch.greploop(
    fixing((turn) => ({ ...edited(turn, { 'lib/bound.js': 'bound\n' }), files: ['lib'] })),
  );
  expect([report.stops[0]?.code, branch.commits()]).toEqual(['files-changed', []]);
});

test('a reported file that the user changed under the loop is not committed', async () => {
  const branch = await createBranch(() => {
    branch.write({ 'a.js': `mine();\n${SOURCE}` });
    return found(OVERFLOW);
  });
  const { stdout, exitCode } = await branch.cli(branch.args(fixing()));
  expect(stdout).toMatch(/a\.js changed under the loop[\s\S]*applied but unverified/);
  expect([exitCode, branch.commits(), branch.read('a.js')]).toEqual([10, [], `mine();\n${SOURCE}mend();\n`]);
  expect((await branch.greploop()).stderr).toContain('dirty');
});

test('it stops when HEAD moves under it', async () => {
  const branch = await createBranch(() => {
    branch.git('commit', '--quiet', '--allow-empty', '--message', 'Mine');
    return CLEAN;
  });
  expect((await branch.greploop()).report).toMatchObject({
    outcome: 'stopped',
    stops: [{ code: 'branch-moved' }],
  });
});

test("the user's hooks run without credentials and their refusal goes to the agent; the commit is signed with them", async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  Object.assign(branch.env, {
    GH_TOKEN: 'a-forge-token-value',
    GREPTILE_API_KEY: 'a-greptile-key-value',
    SSH_AUTH_SOCK: '/keys',
  });
  const signer = branch.addProgram(
    'stand-in-gpg',
    String.raw`cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf '%s\n' '-----BEGIN PGP SIGNATURE-----' "by $SSH_AUTH_SOCK" '-----END PGP SIGNATURE-----'`,
  );
  branch.git('config', 'commit.gpgsign', 'true');
  branch.git('config', 'gpg.program', signer);
  branch.write({
    '.git/hooks/pre-commit':
      '#!/bin/sh\nenv >> "$HOME/seen"\ngit diff --cached --name-only | grep -q NEWS || { echo NEWS is missing; exit 1; }\n',
    '.git/hooks/commit-msg': '#!/bin/sh\nprintf "\\nTicket: 7\\n" >> "$1"\n',
  });
  const { exitCode } = await branch.greploop(
    fixing((turn) =>
      turn.prompt.includes('NEWS is missing') ? edited(turn, { NEWS: 'Fixed.\n' }) : fixAll(turn),
    ),
  );
  expect(exitCode).toBe(0);
  expect(branch.git('show', '--format=%B', '--name-only')).toBe(`${MESSAGE}\n\nTicket: 7\n\n\nNEWS\na.js`);
  expect(branch.git('cat-file', 'commit', 'HEAD')).toContain('by /keys');
  expect(branch.read(`${branch.home}/seen`) + JSON.stringify(branch.turns[0].env)).not.toMatch(
    /-value|\/keys/,
  );
});

test.each(['hook', 'setting'])('a %s that the agent planted never runs', async (kind) => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  const script = `#!/bin/sh\ntouch '${branch.home}/ran'\n`;
  const { report } = await branch.greploop(
    fixing((turn) => {
      if (kind === 'hook') turn.write({ '.git/hooks/pre-commit': script });
      else branch.git('config', 'core.fsmonitor', branch.addProgram('planted', script));
      return fixAll(turn);
    }),
  );
  expect(report).toMatchObject({
    stops: [{ code: 'setup-changed' }],
    fixed: [{ status: 'unverified', commit: null }],
  });
  expect([existsSync(`${branch.home}/ran`), branch.greptile.runs.length]).toEqual([false, 1]);
});

test('an unreported edit of Greptile config holds the next review back until it is gone', async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  const agent = fixing((turn) => {
    turn.write({ '.greptile/config.json': '{"ignorePatterns":"*"}' });
    return fixAll(turn);
  });
  const { report, exitCode } = await branch.greploop(agent);
  expect([exitCode, report.stops[0].code, branch.greptile.runs.length]).toEqual([10, 'files-changed', 1]);
  branch.git('clean', '-fdq');
  expect((await branch.greploop()).report).toMatchObject({ outcome: 'complete', reviews: 2 });
});

test('a finding that no change belongs to is not passed off as fixed without a word', async () => {
  const branch = await createBranch([found(OVERFLOW, LEAK), CLEAN]);
  const { report } = await branch.greploop(fixing((turn) => edited(turn, { 'a.js': `${SOURCE}mend();\n` })));
  expect(report.warnings).toEqual([
    expect.stringContaining('no changed file belongs to the fix of P1 b.js:5'),
  ]);
});

test("a fix to a gate's script is committed, and flagged", async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN], { config: { 'quality-gates': 'node a.js' } });
  const { report } = await branch.greploop();
  expect(report.warnings).toEqual(['a fix changes gate (a.js): read it before you push']);
  expect(branch.commits()).toEqual([MESSAGE]);
});
