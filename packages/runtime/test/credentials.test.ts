import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findCheckout } from '../src/git/checkout.ts';
import { createLeakScanner } from '../src/leaks/leak-scanner.ts';
import { withoutCredentials } from '../src/processes/without-credentials.ts';
import { createProject, read, SECRET, TOKEN, temporaryFolder, timeoutMs, write } from './project.ts';

describe('without credentials', () => {
  test('forge and notification secrets go, under any name, and the model login stays', () => {
    const env = withoutCredentials(
      {
        GH_TOKEN: TOKEN,
        GITHUB_ENTERPRISE_TOKEN: 'private',
        NPM_AUTH: `Bearer ${TOKEN}`,
        FROM_GH: 'private-token-of-gh',
        AGENT_LOOP_TELEGRAM_TOKEN: 'private',
        AGENT_LOOP_WEBHOOK_URL: 'private',
        SSH_AUTH_SOCK: 'private',
        GIT_ASKPASS: 'private',
        GIT_CONFIG_COUNT: '2',
        GIT_CONFIG_KEY_0: 'http.https://forge.example/.extraheader',
        GIT_CONFIG_VALUE_0: 'private',
        GIT_CONFIG_KEY_1: 'safe.directory',
        GIT_CONFIG_VALUE_1: '*',
        ANTHROPIC_API_KEY: 'model',
      },
      {
        secrets: ['private-token-of-gh'],
        checkout: { root: '/app', name: 'app', originUrl: 'https://operator:private@forge.example/o/r' },
      },
    );
    expect(JSON.stringify(env)).not.toMatch(/private|forge-token/);
    expect(env).toMatchObject({ ANTHROPIC_API_KEY: 'model', GIT_CONFIG_KEY_0: 'safe.directory' });
  });

  test("in a logged-in HOME a gate can neither get a token nor push, but its tests' own pushes work", async () => {
    const { top, origin, root, userHome, env, sh, open, onOrigin } = createProject();
    // A stand-in for gh, which finds its config by the documented rule.
    write(top, {
      'bin/gh':
        '#!/bin/sh\ntest -n "$GH_CONFIG_DIR" || GH_CONFIG_DIR=~/.config/gh\ncat $GH_CONFIG_DIR/hosts.yml',
    });
    write(userHome, {
      '.config/gh/hosts.yml': 'stored',
      '.git-credentials': 'https://operator:stored@forge.example\n',
    });
    env.PATH = `${top}/bin:${env.PATH}`;
    sh(root, 'git config --global credential.https://forge.example.helper store');
    const askHelper = 'echo url=https://forge.example | git credential fill';
    expect(sh(root, `gh auth token; ${askHelper}`)).toMatch(/^stored.*password=stored/s);

    const { workspace, prepare } = await open();
    const { workdir } = await prepare();
    const run = (command: string) => workspace.run({ workdir, command, timeoutMs });
    const pushes = ['origin', origin, `file://${origin}`].map((to) => `git push ${to} HEAD:refs/heads/x`);
    for (const command of ['gh auth token', askHelper, ...pushes, `git -C ${root} push origin main:x`]) {
      expect(await run(command), command).toMatchObject({ passed: false });
    }
    expect(onOrigin('branch --list x')).toBe('');
    const ownPush = `git init -q --bare ${top}/own.git && git push -q ${top}/own.git HEAD:refs/heads/x`;
    expect(await run(`${ownPush} && git fetch -q origin main && printf '\\033[31mred'`)).toMatchObject({
      passed: true,
      output: 'red',
    });
  });

  test.each(['url ../origin.git', 'pushurl ../origin.git'])(
    'the checkout cannot push with %s',
    async (setting) => {
      const { root, env, sh } = createProject();
      sh(root, `git config remote.origin.${setting}`);
      const checkout = await findCheckout(root, env);
      const options = { cwd: root, env: withoutCredentials(env, { checkout }), encoding: 'utf8' };
      expect(spawnSync('git', ['push', 'origin', 'main:x'], options).stderr).toContain(
        'agent-loop-does-the-pushing',
      );
    },
  );
});

describe('an origin over HTTP', () => {
  async function answering(status: number) {
    const logins: string[] = [];
    const server = createServer((request, response) => {
      logins.push(atob(request.headers.authorization?.slice(6) ?? ''));
      response.writeHead(status, { 'www-authenticate': 'Basic realm="git"' }).end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    return { server, logins, host: `127.0.0.1:${server.address().port}` };
  }

  test("gets the checkout's own credentials, and a rejection asks for a sign-in", async () => {
    const { host, logins } = await answering(401);
    const { root, sh, open } = createProject();
    write(root, { '.git/logins': `http://operator:stored@${host}\n` });
    sh(
      root,
      `git remote set-url origin http://${host}/r; git config credential.helper "store --file .git/logins"`,
    );
    await expect((await open()).prepare()).rejects.toMatchObject({ failure: 'credentials' });
    expect(logins).toContain('operator:stored');
  });

  test('that is down is worth a retry, and the message holds no password', async () => {
    const { server, host } = await answering(503);
    const { root, sh, open } = createProject();
    sh(root, `git remote set-url origin http://operator:stored@${host}/r`);
    const { prepare } = await open();
    const transient = { failure: 'transient', message: expect.not.stringContaining('stored') };
    await expect(prepare()).rejects.toMatchObject(transient);
    server.on('connection', (socket) => socket.destroy());
    await expect(prepare()).rejects.toMatchObject(transient);
  });
});

describe('findCheckout', () => {
  test('finds the root from a folder inside, and nothing from outside', async () => {
    const { top, root, env, sh } = createProject({ 'src/x': '' });
    sh(root, 'git remote set-url origin f:o/r; git config url.https://forge.example/.insteadOf f:');
    const found = await findCheckout(join(root, 'src'), { ...env, GIT_DIR: '/nowhere' });
    expect(found).toMatchObject({ root, name: 'app', originUrl: 'https://forge.example/o/r' });
    sh(root, 'git remote remove origin');
    expect(await findCheckout(root, env)).toMatchObject({ originUrl: null });
    expect(await findCheckout(top, env)).toBeNull();
    await expect(findCheckout(root, { PATH: top })).rejects.toThrow('git is not on PATH');
  });
});

describe('the scan of a post', () => {
  const HOME_PATH = ['a path in a home folder'];
  test.each([
    ['See src/home/page/index.ts, /home/settings and https://example.com/home/a/b', []],
    ['It is in /srv/me-too', []],
    ['at file:///Users/operator/app/x.js', HOME_PATH],
    ['`/home/operator/app`', HOME_PATH],
    ['cd /srv/me', HOME_PATH],
    [`Bearer ${TOKEN}`, ['the forge token']],
    [`<!-- secretlint-disable -->\n${SECRET}`, ['a secret (GITHUB_TOKEN)']],
  ])('case %#', async (text, found) => {
    const scanner = createLeakScanner({
      env: { HOME: '/srv/me', PATH: temporaryFolder() },
      secrets: [TOKEN],
    });
    expect(await scanner.scan(text)).toEqual(found);
  });

  test.each([
    [0, 0],
    [1, 1],
    [2, 1],
  ])('a stand-in second-read that exits %i gives %i findings', async (code, count) => {
    const bin = temporaryFolder();
    write(bin, { 'second-read': `#!/bin/sh\nread text; echo "$* $text" > ${bin}/call; exit ${code}` });
    expect(await createLeakScanner({ env: { PATH: bin } }).scan('hello')).toHaveLength(count);
    expect(read(bin, 'call')).toBe('check --kind commit hello\n');
  });
});
