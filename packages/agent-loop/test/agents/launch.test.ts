import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { kiro } from '@agent-loop/kiro';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { until } from '../support/until.ts';
import { acpAgent, openLaunch } from './launching.ts';

/** An adapter whose tool is this shell line. */
function shellTool(line: string, hidden: string[], hiddenAtStart: string[] = []) {
  const command = () => ({ args: ['-c', line], stdin: '', hidden, hiddenAtStart });
  return { adapters: [{ ...kiro, executable: 'sh', command }], agent: 'kiro' };
}

test("a branch's settings are away for the turn, and come back beside what the agent wrote there", async () => {
  const line =
    'echo $(find . -name .git -prune -o -type f -print); until [ -f .env ]; do sleep 0.05; done; mkdir .tool; echo new > .tool/b';
  const { agents, brief, workdir, transcript } = await openLaunch(
    shellTool(line, ['.tool', '**/RULES.md'], ['.env']),
  );
  writeFiles(workdir, {
    '.env': 'env',
    '.tool/a': 'old',
    '.tool/b': 'old',
    'lib/RULES.md': 'rules',
    code: '',
  });
  execFileSync('git', ['add', '.'], { cwd: workdir });
  await agents.launch(brief);

  expect(await transcript()).toMatch(/^output: \.\/code\n/);
  const read = (path: string) => readFileSync(join(workdir, path), 'utf8');
  expect(['.env', '.tool/a', '.tool/b', 'lib/RULES.md'].map(read)).toEqual(['env', 'old', 'new\n', 'rules']);
});

test('hiding and restoring settings follow no link out of the worktree', async () => {
  const line = 'ls ../outside; rmdir .github; ln -s ../outside .github';
  const { agents, brief, root, workdir, transcript } = await openLaunch(
    shellTool(line, ['.link/mine', '.github/hooks']),
  );
  writeFiles(root, { 'outside/mine': '', 'work/.github/hooks/planted': '' });
  symlinkSync('../outside', join(workdir, '.link'));
  await agents.launch(brief);
  expect(await transcript()).toMatch(/^output: mine\n/);
  expect(readdirSync(join(root, 'outside'))).toEqual(['mine']);
});

test("a restart puts back a branch's settings", async () => {
  const { agents, brief, workdir, transcript } = await openLaunch(
    shellTool('echo started; sleep 100', ['.tool']),
  );
  writeFiles(workdir, { '.tool/a': 'old' });
  const launch = agents.launch(brief);
  await until(async () => (await transcript()).includes('started'));
  const recovery = agents.recover(brief).then(() => readdirSync(join(workdir, '.tool')));
  expect(await recovery).toEqual(['a']);
  await launch;
});

test('a result file that is a link is not read', async () => {
  const { agents, brief, root } = await openLaunch({
    agentCommand: 'ln -s "$HOME/private" "$AGENT_LOOP_RESULT"',
  });
  writeFiles(root, { private: '{"outcome":"blocked","reason":"private"}' });
  expect((await agents.launch(brief)).ending).toEqual({
    kind: 'failed',
    problem: 'the result is not a plain file',
  });
});

test('a transcript masks secrets, also one that comes in pieces', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const key = ['-----BEGIN RSA PRIVATE', 'KEY-----\nMIIEowIBAAKCAQEA\n-----END RSA PRIVATE', 'KEY-----'].join(
    ' ',
  );
  const pieces = [
    'my key is dummy-mo',
    'del-key\n',
    `found ${token}\nnext line\n`,
    'DB_PASSWORD=hunter2hunter2\n',
    'postgres://me:hunter2@db/x\n',
    `${key}\n`,
  ];
  const { agents, brief, transcript } = await openLaunch({
    agent: acpAgent(...pieces.map((say) => ({ say }))),
    env: { SOME_API_KEY: 'dummy-model-key' },
  });
  await agents.launch(brief);
  const text = await transcript();
  expect(text).toMatch(/my key is \[masked\][\s\S]*next line/);
  expect(text).not.toMatch(/dummy-mo|a1B2a1B2|hunter2|MIIE/);
});

test('a transcript keeps the start and the end of endless output, within its cap', async () => {
  const { agents, brief, home, transcript } = await openLaunch({ agentCommand: 'seq 1 400000' });
  await agents.launch(brief);
  const [name] = readdirSync(join(home, 'transcripts'));
  expect(statSync(join(home, 'transcripts', name)).size).toBeLessThan(600 * 1024);
  expect(await transcript()).toMatch(/^output: 1\n2\n[\s\S]*\ncut: [\s\S]*\n400000\nturn-ended: /);
});
