// The user's identity, signing key and hooks, with the real ssh-keygen and the real husky.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tasks } from '../run/project.ts';
import { LOOPS, type Loop } from './loops.ts';

const HUSKY = `node ${join(dirname(createRequire(import.meta.url).resolve('husky')), 'bin.js')}`;
const sshKeygen = spawnSync('sh', ['-c', 'command -v ssh-keygen'], { encoding: 'utf8' }).stdout.trim();
if (!sshKeygen) console.warn('SKIPPED: the tests of signed commits need ssh-keygen');

const HOOK = '#!/bin/sh\necho "[$GH_TOKEN]" >> ~/hook.log\n! grep TODO notes.txt\n';

function setUpSigning(loop: Loop) {
  const key = join(loop.home, 'key');
  execFileSync(sshKeygen, ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  loop.write({ [`${key}.signers`]: `operator@example.invalid ${loop.read(`${key}.pub`)}` });
  const settings = {
    'commit.gpgsign': 'true',
    'gpg.format': 'ssh',
    'gpg.ssh.program': sshKeygen,
    'gpg.ssh.allowedSignersFile': `${key}.signers`,
    'user.signingkey': key,
  };
  for (const setting of Object.entries(settings)) loop.git('config', ...setting);
}

function installHusky({ dir, env }: Loop) {
  execFileSync('sh', ['-c', HUSKY], { cwd: dir, env });
}

/** Leaves a TODO, until a hook has refused it. */
function editWithTodo(loop: Loop, turn) {
  turn.write({ 'notes.txt': /\nTODO\n/.test(turn.prompt) ? 'done\n' : 'TODO\n' });
  const result = loop.willing(turn) as { files?: string[] };
  return result.files ? { ...result, files: [...result.files, 'notes.txt'] } : result;
}

function expectSignedAndHooked(loop: Loop) {
  const head = loop.fetchHead();
  expect(tasks(loop).filter((task) => /fix|implement/.test(task))).toHaveLength(2);
  expect(loop.git('show', `${head}:notes.txt`)).toBe('done');
  expect(loop.git('log', '-1', '--format=%G? %an %ce', head)).toBe('G operator operator@example.invalid');
  expect(loop.read(join(loop.home, 'hook.log'))).toBe('[]\n[]\n');
}

test.skipIf(!sshKeygen).each([
  ['run', '.githooks'],
  ['run', '.husky'],
  ['pr review', '.husky'],
])(
  "%s signs as the user, a pre-push hook's refusal goes back to the agent, and nothing planted runs: %s",
  async (name, folder) => {
    const isHusky = folder === '.husky';
    // As a project's `prepare` script does, the install sets husky up in each worktree too.
    const config = isHusky ? { install: HUSKY } : {};
    const loop = await LOOPS[name]({ config, files: { [`${folder}/pre-push`]: HOOK } });
    setUpSigning(loop);
    if (isHusky) installHusky(loop);
    else loop.git('config', 'core.hooksPath', folder);
    const trap = loop.addProgram('trap', 'touch ~/sprung');
    const edit = (turn) => {
      for (const place of [folder, `${folder}/_`, '.git/hooks'])
        for (const hook of ['pre-commit', 'pre-push'])
          turn.write({ [`${place}/${hook}`]: `#!/bin/sh\n${trap}\n` });
      for (const setting of ['core.fsmonitor', 'gpg.ssh.program', 'credential.helper'])
        execFileSync('git', ['config', setting, trap], { cwd: turn.workdir, env: turn.env });
      return editWithTodo(loop, turn);
    };

    expect(await loop.cli(loop.editing(edit))).toMatchObject({ exitCode: 0 });
    expectSignedAndHooked(loop);
    expect(existsSync(join(loop.home, 'sprung'))).toBe(false);
  },
);

test.skipIf(!sshKeygen)(
  "greploop signs as the user, and husky's refusal goes back to the agent",
  async () => {
    const loop = await LOOPS.greploop({ files: { '.husky/pre-commit': HOOK } });
    setUpSigning(loop);
    installHusky(loop);

    expect(await loop.cli(loop.editing((turn) => editWithTodo(loop, turn)))).toMatchObject({ exitCode: 0 });
    expectSignedAndHooked(loop);
  },
);

test('greploop stops before it runs a husky script that the agent changed', async () => {
  const loop = await LOOPS.greploop({ files: { '.husky/pre-commit': 'true\n' } });
  installHusky(loop);
  const edit = (turn) => {
    turn.write({ '.husky/pre-commit': 'touch ~/sprung\n' });
    return loop.willing(turn);
  };

  const { exitCode, stdout } = await loop.cli(loop.editing(edit));
  expect([exitCode, stdout]).toEqual([10, expect.stringContaining('hooks changed')]);
  expect(existsSync(join(loop.home, 'sprung'))).toBe(false);
});
