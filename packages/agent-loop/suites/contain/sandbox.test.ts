// Every file and server here is a dummy of the test's own.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { createCheckoutEdits } from '../../../runtime/src/checkout-edits/checkout-edits.ts';
import { probeSandbox } from '../../../runtime/src/contain/probe.ts';
import { runContained } from '../../../runtime/src/contain/run-contained.ts';
import { sandboxOf } from '../../../runtime/src/contain/sandbox.ts';
import { findCheckout } from '../../../runtime/src/git/checkout.ts';
import { createProject, PUSHED, read, timeoutMs, write } from '../../../runtime/test/project.ts';
import { serve } from './servers.ts';

async function contained(config = {}, files = {}) {
  const project = createProject(files);
  const { root, userHome, env, warnings } = project;
  const checkout = await findCheckout(root, env);
  const home = join(userHome, '.agent-loop');
  const reporter = { report: ({ message }) => warnings.push(message) };
  const sandbox = sandboxOf({ config: { contain: true, ...config }, home, checkout, env, reporter });
  const turn = await project.open({ sandbox });
  const { workdir } = await turn.prepare();
  const run = (shell: string, access = {}, more = {}) =>
    runContained(
      sandbox,
      { shell, cwd: workdir, env, timeoutMs, ...more },
      { isAgentsCommand: true, ...access },
    );
  return { ...project, ...turn, workdir, run, sandbox, checkout, home };
}

const get = (port: number, viaProxy = false) =>
  viaProxy
    ? `node -e "require('http').get(process.env.HTTP_PROXY, { path: 'http://127.0.0.1:${port}/' }, (answer) => answer.pipe(process.stdout))"`
    : `node -e "require('http').get('http://127.0.0.1:${port}/', (answer) => answer.pipe(process.stdout))"`;

describe('files', () => {
  test('a toolchain on PATH runs, and the credentials beside it stay hidden', async () => {
    const { userHome, env, run } = await contained();
    write(userHome, {
      '.tool/bin/tool': '#!/bin/sh\ncat "$(dirname "$0")/../lib/data"',
      '.tool/lib/data': 'library',
      '.tool/credentials.toml': 'dummy',
      '.local/lib/node_modules/linked/cli.sh':
        '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../other/data"',
      '.local/lib/node_modules/other/data': 'sibling',
      '.local/share/keyrings/login': 'dummy',
      '.local/bin/keep': '',
    });
    execFileSync('ln', ['-s', '../lib/node_modules/linked/cli.sh', join(userHome, '.local/bin/linked')]);
    env.PATH = `${userHome}/.tool/bin:${userHome}/.local/bin:${userHome}:${env.PATH}`;
    const result = await run(
      'tool; linked; cat ~/.tool/credentials.toml ~/.local/share/keyrings/login ~/.gitconfig',
    );
    expect(result.stdout).toBe('librarysibling');
  });

  test('a refusal gives the line that would allow it, and that line does', async () => {
    const line = 'cat ~/data/set; echo x > ~/data/new';
    const closed = await contained();
    write(closed.userHome, { 'data/set': 'rows' });
    await closed.run(line);
    await closed.run(line);
    expect(closed.warnings).toEqual([
      expect.stringContaining('`contain-read: ~/data/set`'),
      expect.stringContaining('`contain-write: ~/data`'),
    ]);
    const opened = await contained({ containRead: ['~/data/set'], containWrite: ['~/data'] });
    write(opened.userHome, { 'data/set': 'rows' });
    expect(await opened.run(`${line}; echo x > ~/data/set`)).toMatchObject({ stdout: 'rows', exitCode: 2 });
    expect(read(opened.userHome, 'data/new')).toBe('x\n');
  });

  test("the operator's command gets the files that it names, but not through a link in the worktree", async () => {
    const { top, workspace, workdir, run } = await contained();
    write(top, { 'gate.sh': 'echo named', private: 'dummy' });
    await run(`ln -s ${top}/private link`);
    const command = `sh ${top}/gate.sh; cat ${workdir}/link`;
    expect((await workspace.run({ workdir, command, isGate: true, timeoutMs })).output).toMatch(
      /^named\n.*No such/,
    );
    expect((await workspace.run({ workdir, command, timeoutMs })).output).not.toContain('named');
  });

  test("only a turn gets the tool's login and key, and its settings cannot be changed", async () => {
    const { userHome, env, run } = await contained();
    write(userHome, { '.tool/login': 'old', '.tool/settings': 'kept' });
    Object.assign(env, { TOOL_API_KEY: 'dummy', OTHER_API_KEY: 'other' });
    const line =
      'cat ~/.tool/*; echo "[$TOOL_API_KEY$OTHER_API_KEY]"; for f in login settings hook; do echo new > ~/.tool/$f; done';
    expect((await run(line)).stdout).toBe('[]\n');
    const turn = { write: ['~/.tool/login'], read: ['~/.tool/settings'], keys: ['TOOL_API_KEY'] };
    expect((await run(line, turn)).stdout).toBe('oldkept[dummy]\n');
    expect(['login', 'settings', 'hook'].map((name) => read(userHome, '.tool', name))).toEqual([
      'new\n',
      'kept',
      null,
    ]);
  });

  test('caches last from one command to the next, and the temporary folder does not', async () => {
    const { run } = await contained();
    await run('mkdir -p $npm_config_cache; echo cached > $npm_config_cache/x; echo temporary > $TMPDIR/x');
    expect((await run('cat $npm_config_cache/x $TMPDIR/x')).stdout).toBe('cached\n');
  });
});

describe('the network', () => {
  test('a listed local port is reached, directly and through the proxy, and another is refused by name', async () => {
    const [listed, other] = [await serve(() => 'listed'), await serve(() => 'other')];
    const { run } = await contained({ containHosts: [`localhost:${listed}`] });
    expect((await run(`${get(listed)}; ${get(listed, true)}`)).stdout).toBe('listedlisted');
    const line = expect.stringContaining(`\`contain-hosts: localhost:${other}\``);
    expect(await run(get(other))).toMatchObject({ stdout: '', refusals: [line] });
    expect(await run(get(other, true))).toMatchObject({ stdout: line, refusals: [line] });
  });

  test('a server that a test starts inside works', async () => {
    const { run } = await contained();
    const script = `const server = http.createServer((_, answer) => answer.end('own')).listen(0, async () => {
      console.log(await (await fetch('http://localhost:' + server.address().port)).text()); process.exit(); })`;
    expect((await run(`node -e "${script}"`)).stdout).toBe('own\n');
  });
});

describe('a process', () => {
  test('reads its input as it comes, gets time to stop, and leaves nothing behind', async () => {
    const { workdir, run } = await contained();
    const [stdin, stop] = [new PassThrough(), new AbortController()];
    const onOutput = (text: string) => (text.includes('ready') ? stdin.write('hello\n') : stop.abort());
    const daemon = "setsid sh -c 'exec 9> held; flock 9; touch locked; exec sleep 500' > /dev/null 2>&1 &";
    const line = `${daemon} until [ -e locked ]; do sleep 0.1; done
      trap 'sleep 0.2; touch saved; exit' TERM; echo ready; read word; echo $word; sleep 500 & wait`;
    const result = await run(line, {}, { stdin, onOutput, signal: stop.signal, graceMs: 60_000 });
    expect(result).toMatchObject({ ending: 'aborted', stdout: 'ready\nhello\n' });
    expect(existsSync(join(workdir, 'saved'))).toBe(true);
    await vi.waitFor(() => execFileSync('flock', ['-n', join(workdir, 'held'), 'true']), { timeout: 30_000 });
  });

  test("keeps its exit code, and cannot pass its own failure off as the sandbox's", async () => {
    const { run, sandbox, workdir, env } = await contained();
    expect(await run('echo "bwrap: setting up uid map" >&2; exit 1')).toMatchObject({ exitCode: 1 });
    const missing = { command: 'no-such-program', cwd: workdir, env, timeoutMs };
    expect(await runContained(sandbox, missing)).toMatchObject({ ending: 'missing' });
  });
});

describe('git', () => {
  test('a hook may stage, sees nothing private, and cannot lead the message to a private file', async () => {
    const { top, root, workdir, ship, onOrigin } = await contained();
    write(top, { private: 'dummy' });
    write(root, {
      '.git/hooks/pre-commit': `#!/bin/sh\ncat ${top}/private > b.txt; echo hooked >> b.txt; git add b.txt`,
      '.git/hooks/commit-msg': `#!/bin/sh\nln -sf ${top}/private "$1"`,
    });
    write(workdir, { 'a.txt': 'two' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('show -s --format=%s topic topic:b.txt')).toBe('Work\nhooked');
  });

  test("a filter of the user's that runs a script of the branch runs inside", async () => {
    const project = await contained({}, { '.gitattributes': 'a.txt filter=own\n' });
    const { top, root, sh, workdir, sandbox, onOrigin } = project;
    sh(root, 'git config filter.own.clean "sh filter.sh"');
    write(workdir, { 'filter.sh': `touch ${top}/escaped; echo filtered`, 'a.txt': 'two' });
    expect(await (await project.open({ sandbox })).ship(workdir)).toEqual(PUSHED);
    expect([onOrigin('show topic:a.txt'), read(top, 'escaped')]).toEqual(['filtered', null]);
  });

  test("in the operator's checkout, a hook runs inside, with .git read-only and no login in its config", async () => {
    const { top, root, sh, env, sandbox, checkout, home } = await contained();
    sh(root, 'git remote add other https://operator:dummy-password@forge.invalid/app.git');
    const hook = `#!/bin/sh\ntouch ${top}/escaped .git/hooks/planted; git config remote.other.url > a.txt; git add a.txt`;
    write(root, { '.git/hooks/pre-commit': hook, 'a.txt': 'two' });
    const edits = createCheckoutEdits({ checkout, home, env, sandbox });
    const request = {
      paths: ['a.txt'],
      message: 'Fix',
      expected: await edits.state(),
      signOff: true,
      timeoutMs,
    };
    expect(await edits.commitEdits(request)).toMatchObject({ kind: 'committed' });
    expect(sh(root, 'git show HEAD:a.txt')).toBe('https://forge.invalid/app.git');
    expect(sh(root, 'git log -1 --format=%b')).toBe('Signed-off-by: operator <operator@example.com>');
    expect([read(top, 'escaped'), read(root, '.git/hooks/planted')]).toEqual([null, null]);
  });
});

test('nothing runs in a checkout from which we would take our own programs', async () => {
  const { root, env, run } = await contained();
  env.PATH = `${root}/node_modules/.bin:${env.PATH}`;
  await expect(run('true', {}, { cwd: root })).rejects.toThrow('node_modules/.bin, which is on PATH');
});

test('the probe passes here', async () => {
  const { userHome, env } = createProject();
  await expect(probeSandbox({ home: userHome, env })).resolves.toBeUndefined();
});
