// What needs no bubblewrap. The suite `contain` tries the real sandbox.
import { once } from 'node:events';
import { createServer, get, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isInnerAddress, parseHost, permissionFor } from '../src/contain/hosts.ts';
import { probeSandbox } from '../src/contain/probe.ts';
import { startProxy } from '../src/contain/proxy.ts';
import { sandboxOf } from '../src/contain/sandbox.ts';
import { profileOf } from '../src/contain/seatbelt.ts';
import { temporaryFolder, write } from './project.ts';

test.each([
  [' Example.COM ', 'example.com', null],
  ['*.example.com', '*.example.com', null],
  ['.example.com:8443', '*.example.com', 8443],
  ['https://user@example.com/v1', 'example.com', 443],
  ['http://127.0.0.1:11434/v1', 'localhost', 11434],
  ['[::1]:5432', 'localhost', 5432],
  ['5432', 'localhost', 5432],
])('a host may be written as %j', (typed, host, port) => {
  expect(parseHost(typed)).toEqual({ host, port });
});

test.each(['*', 'localhost', 'a b', 'example.com:99999', ''])('%j is refused as a host, by name', (typed) => {
  const config = { contain: true, containHosts: [typed] };
  expect(() => sandboxOf({ config })).toThrow(`contain-hosts: "${typed}" is no host`);
});

test('a rule allows its own host and ports alone', () => {
  const rules = ['example.com', '*.example.org', 'localhost:5432'].map(parseHost);
  const permission = (target: string) => permissionFor(rules, parseHost(target));
  expect(['example.com:443', 'a.b.example.org:80', '127.0.0.1:5432'].map(permission)).toEqual([
    'named',
    'domain',
    'named',
  ]);
  const others = [
    'example.com:22',
    'a.example.com:443',
    'badexample.org:443',
    'example.com.invalid:443',
    'localhost:443',
  ];
  expect(others.filter(permission)).toEqual([]);
});

test('a name in a listed domain may not stand for this machine or its network', () => {
  const inner = ['127.0.0.2', '10.1.2.3', '169.254.1.1', '::1', '::ffff:127.0.0.1', 'fd00::1'];
  expect([...inner, '192.0.2.1', '2001:db8::1'].filter(isInnerAddress)).toEqual(inner);
});

describe('the proxy', () => {
  async function serve(server) {
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server.address().port;
  }

  async function proxyFor(hosts: string[], env = {}) {
    const proxy = await startProxy({ host: '127.0.0.1', port: 0 }, hosts.map(parseHost), env);
    onTestFinished(proxy.close);
    const at = { host: '127.0.0.1', port: proxy.port, agent: false };
    const plain = async (path: string) => text((await once(get({ ...at, path }), 'response'))[0]);
    const tunnel = (path: string) => once(request({ ...at, path, method: 'CONNECT' }).end(), 'connect');
    return { ...proxy, plain, tunnel };
  }

  test('serves a listed port, and names each other one that was wanted', async () => {
    const answer = (asked, response) => response.end(`${asked.headers.host}${asked.url}`);
    const [listed, other] = [await serve(createServer(answer)), await serve(createServer(answer))];
    const { plain, tunnel, refused } = await proxyFor([`localhost:${listed}`]);
    expect(await plain(`http://127.0.0.1:${listed}/a?b`)).toBe(`127.0.0.1:${listed}/a?b`);
    const [, socket] = await tunnel(`localhost:${listed}`);
    expect(await text(socket.end('GET /c HTTP/1.0\r\nHost: own\r\n\r\n'))).toMatch(/own\/c$/);

    expect(await plain(`http://127.0.0.1:${other}/`)).toContain(`\`contain-hosts: localhost:${other}\``);
    expect((await tunnel(`127.0.0.1:${other}`))[0].statusCode).toBe(403);
    expect(await plain('/no-host')).toContain('no host');
    expect([...refused]).toEqual([`localhost:${other}`]);
  });

  test("goes through the user's own proxy, with its login", async () => {
    const upstream = createServer().on('connect', ({ url, headers }, socket) =>
      socket.end(`HTTP/1.1 200 OK\r\n\r\n${url} ${atob(headers['proxy-authorization'].slice(6))}`),
    );
    const HTTPS_PROXY = `http://operator:dummy@127.0.0.1:${await serve(upstream)}`;
    const [, socket, head] = await (await proxyFor(['registry.invalid'], { HTTPS_PROXY })).tunnel(
      'registry.invalid:443',
    );
    expect(head + (await text(socket))).toBe('registry.invalid:443 operator:dummy');
  });
});

describe.runIf(process.platform === 'linux')(
  'the probe refuses, with the fix, a stand-in for bwrap that',
  () => {
    test.each([
      [
        'meets AppArmor',
        'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1',
        'bwrap-userns-restrict',
      ],
      [
        'is in a container',
        'echo "bwrap: No permissions to create new namespace" >&2; exit 1',
        'user namespaces',
      ],
      ['runs nothing', 'exit 0', 'a trial did not run'],
      [
        'contains nothing',
        'while [ "$1" != -- ]; do shift; done; shift; exec "$@"',
        'read a file outside, and wrote a file outside, and reached',
      ],
    ])('%s', async (_, script, words) => {
      const home = temporaryFolder();
      write(home, { 'tools/bwrap': `#!/bin/sh\n${script}` });
      await expect(probeSandbox({ home, env: { HOME: home, PATH: `${home}/tools` } })).rejects.toThrow(words);
    });
  },
);

test("macOS's profile denies by default, keeps the order of the grants, and quotes paths", () => {
  const grants = [
    { path: '/work/a"b', mode: 'write' },
    { path: '/work/a"b/.git', mode: 'read' },
  ];
  const profile = profileOf(grants, false);
  expect(profile).toMatch(
    /\(deny default\).*allow [^\n]*file-write\* \(subpath "\/work\/a\\"b"\).*\(deny file-write\* \(subpath "\/work\/a\\"b\/.git"\)\)$/s,
  );
  expect(profile).not.toContain('network');
});
