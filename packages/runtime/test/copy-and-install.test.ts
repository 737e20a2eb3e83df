import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { lockfileFingerprint } from '../src/workspace/fingerprint.ts';
import { createProject, read, timeoutMs, write } from './project.ts';

describe('copy-files', () => {
  test('copies files, folders and globs, and never commits them', async () => {
    const { top, root, sh, open, onOrigin, warnings } = createProject({ '.gitignore': '!.env\n' });
    write(root, {
      '.env': '1',
      'certs/deep/dev [1].pem': '2',
      'apps/web/.env.local': '3',
      'a.txt': 'edited',
    });
    sh(root, 'echo x > ../outside; ln -s ../outside link');
    const copyFiles = [
      './.env',
      'certs/',
      '**/.env.*',
      'a.txt',
      'absent',
      '../outside',
      `${top}/outside`,
      'link',
    ];
    const { prepare, ship } = await open();
    const { workdir } = await prepare({ copyFiles });
    expect(sh(workdir, 'cat .env certs/deep/* apps/web/.env.local a.txt')).toBe('123one');
    expect(warnings.map((warning) => warning.split(' ')[1])).toEqual(copyFiles.slice(3));

    sh(workdir, 'echo new > certs/readme; git add -Af; git commit -qm all');
    await prepare({ copyFiles });
    sh(workdir, 'git add -Af');
    expect(await ship(workdir)).toEqual({ kind: 'pushed' });
    expect(onOrigin('log --format= --name-only main..topic')).toBe('certs/readme');
  });

  test('is not redirected by links in the branch', async () => {
    const { top, root, sh, open, warnings } = createProject();
    write(root, { '.env': 'private', 'config/key': 'private' });
    sh(
      join(top, 'other'),
      `mkdir ../out; ln -s ${top}/out config; ln -s ${top}/out/env .env
       git add -A; git commit -qm links; git push -q ../origin.git HEAD:refs/heads/topic`,
    );
    await (await open()).prepare({ copyFiles: ['.env', 'config/key'] });
    expect(sh(top, 'ls out')).toBe('');
    expect(warnings).toHaveLength(2);
  });
});

describe('install', () => {
  test('runs again only when a lockfile or the command changes, or what it made is gone', async () => {
    const { top, sh, open, operatorPushes } = createProject({ 'web/yarn.lock': '1' });
    const { workspace, prepare } = await open();
    const command = `printf x >> ${top}/runs; mkdir -p node_modules/a; echo > node_modules/a/index.js`;
    async function runsAfter(line: string) {
      const { workdir } = await prepare({ leftovers: 'discard' });
      await workspace.install({ workdir, command: line, timeoutMs });
      expect(read(workdir, 'node_modules/a/index.js')).toBe('\n');
      return read(top, 'runs').length;
    }
    expect(await runsAfter(command)).toBe(1);
    expect(await runsAfter(command)).toBe(1);
    operatorPushes('main', { 'web/yarn.lock': '2' });
    expect(await runsAfter(command)).toBe(2);
    expect(await runsAfter(`${command}; false`)).toBe(3);
    expect(await runsAfter(command)).toBe(4);
    sh((await prepare()).workdir, 'rm -r node_modules');
    expect(await runsAfter(command)).toBe(5);
  });

  test("leaves nothing to commit, and does not swallow the agent's files", async () => {
    const { sh, open, onOrigin } = createProject();
    const { workspace, prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'src/early.js': '' });
    const command = 'mkdir -p node_modules/a lib; touch node_modules/a/x src/generated.js lib/built.js';
    await workspace.install({ workdir, command, timeoutMs });
    sh(workdir, 'touch lib/late.js node_modules/later; git add -Af');
    await ship(workdir);
    expect(onOrigin('diff --name-only main topic')).toBe('lib/late.js\nsrc/early.js');
  });

  test('has a fingerprint whose list of lockfiles can be replaced', async () => {
    const { root, env } = createProject({ 'deps.txt': '1', 'web/deps.txt': '1', 'yarn.lock': '1' });
    const fingerprint = () =>
      lockfileFingerprint({ workdir: root, env, command: 'x', lockfiles: ['/deps.txt'] });
    const first = await fingerprint();
    write(root, { 'web/deps.txt': '2', 'yarn.lock': '2' });
    expect(await fingerprint()).toBe(first);
    write(root, { 'deps.txt': '2' });
    expect(await fingerprint()).not.toBe(first);
  });
});

test('after kill -9 in an install, its process is ended, its lock is free and its files are not committed', async () => {
  const { top, root, userHome, env, sh, open, onOrigin } = createProject();
  const script = `
    import { createWorkspace, findCheckout } from ${JSON.stringify(join(import.meta.dirname, '../src/index.ts'))};
    const { env } = process;
    const checkout = await findCheckout(${JSON.stringify(root)}, env);
    const workspace = createWorkspace({ checkout, env, home: '${userHome}/.agent-loop', defaultBranch: 'main' });
    const { workdir } = await workspace.prepare({ name: 'issue-1', branches: ['main'], leftovers: 'keep', copyFiles: [] });
    const command = 'trap "touch ${top}/ended; exit" TERM; touch half-made ${top}/started; sleep 100 & wait';
    await workspace.install({ workdir, command, timeoutMs: 100000 });`;
  const flags = ['--conditions=@agent-loop/source', '--import=tsx', '--input-type=module'];
  const child = spawn(process.execPath, [...flags, '-e', script], { env, stdio: 'inherit' });
  await vi.waitUntil(() => read(top, 'started') !== null, { timeout: timeoutMs });
  await vi.waitUntil(() => sh(userHome, 'find . -path "*/commands/*.json"'), { timeout: timeoutMs });
  child.kill('SIGKILL');
  await once(child, 'exit');

  const { prepare, ship } = await open();
  const { workdir } = await prepare();
  expect(read(top, 'ended')).toBe('');
  write(workdir, { 'a.txt': 'two' });
  await ship(workdir);
  expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
});
