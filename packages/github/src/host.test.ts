import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findGitHubAccess, requireGitHub } from './host.ts';
import { Answer, startStub } from './stub-server.ts';

afterEach(() => vi.unstubAllEnvs());

/** A proxy on loopback that passes nothing on. */
async function startProxy() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    response.writeHead(200, { 'content-type': 'application/json' }).end('[{"name":"proxied"}]');
  }).on('connect', (request, socket) => {
    asked.push(`CONNECT ${request.url} ${JSON.stringify(request.headers)}`);
    socket.end('HTTP/1.1 407 Login\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY'])
    vi.stubEnv(name, `http://127.0.0.1:${server.address().port}`);
  return asked;
}

describe('a host that only origin names', () => {
  test.each([
    ['its description', { verifiable_password_authentication: true }],
    ['a refusal in private mode', new Answer(401, {}, { 'x-github-enterprise-version': '3.19.0' })],
  ])('shows by %s, and without the token, that it is GitHub', async (_, answer) => {
    const stub = await startStub({ '/meta': answer });
    await requireGitHub(stub.url);
    expect(stub.asked.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('is refused when it answers otherwise, or only points at GitHub', async () => {
    const real = await startStub({ '/meta': { verifiable_password_authentication: true } });
    for (const answer of [
      new Answer(404),
      { version: '1' },
      new Answer(302, {}, { location: `${real.url}/meta` }),
    ]) {
      await expect(requireGitHub((await startStub({ '/meta': answer })).url)).rejects.toThrow(
        /got no token.*GITHUB_API_URL/,
      );
    }
  });

  test('gets no token before that', async () => {
    const stub = await startStub({});
    const remote = { host: new URL(stub.url).host, repo: 'o/r' };
    await expect(findGitHubAccess({ GH_TOKEN: 'a' }, remote, async () => null)).rejects.toThrow(
      /got no token/,
    );
  });
});

test.each([
  ['', 'github.com', 'public'],
  ['https://api.acme.ghe.com', 'acme.ghe.com', 'public'],
  ['https://git.example.invalid/api/v3', 'git.example.invalid', 'own'],
])('for the API %j, gh is asked about %s', async (GITHUB_API_URL, host, token) => {
  expect((await findGitHubAccess({ GITHUB_API_URL }, null, async (asked) => asked)).token).toBe(host);
  const env = { GITHUB_API_URL, GH_TOKEN: 'public', GH_ENTERPRISE_TOKEN: 'own' };
  expect((await findGitHubAccess(env, null, async () => null)).token).toBe(token);
});

describe('a proxy', () => {
  test('carries requests, unless NO_PROXY names their host', async () => {
    const [stub, asked] = await Promise.all([startStub({ labels: [{ name: 'direct' }] }), startProxy()]);
    expect(await stub.connect().labels()).toEqual(['proxied']);
    expect(asked).toEqual([`GET ${stub.url}/repos/o/r/labels?per_page=100`]);
    vi.stubEnv('NO_PROXY', 'example.invalid, 127.0.0.1');
    expect(await stub.connect().labels()).toEqual(['direct']);
  });

  test('is asked for a tunnel to https, sees no token, and is named when it wants a login', async () => {
    const [stub, asked] = await Promise.all([startStub({}), startProxy()]);
    const forge = stub.connect({ apiUrl: stub.url.replace('http', 'https') });
    await expect(forge.labels()).rejects.toThrow(/proxy wants a login.*HTTPS_PROXY/);
    expect(asked).toEqual([expect.stringMatching(/^CONNECT 127.0.0.1:(?!.*stub-token)/)]);
  });
});
