import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DamageError, gitFailure } from '../src/git/failures.ts';
import { remedyForRefusal } from '../src/git/push-policy.ts';
import { runProcess } from '../src/processes/run-process.ts';
import { createProject, PUSHED, timeoutMs, write } from './project.ts';

const ACCESS = "fatal: unable to access 'https://forge.example/o/r.git/':";
const failureOf = (stderr: string) => gitFailure(['push'], { exitCode: 128, stderr }, {});

test.each([
  ['transient', `${ACCESS} Could not resolve host: forge.example`, 'resolve host'],
  ['transient', `${ACCESS} Could not resolve proxy: proxy.example`, 'resolve proxy'],
  ['transient', `${ACCESS} The requested URL returned error: 502`, '502'],
  [
    'transient',
    `remote: API rate limit exceeded\n${ACCESS} The requested URL returned error: 403`,
    'rate limit',
  ],
  [
    'transient',
    'ssh: connect to host forge.example port 22: Connection timed out\nfatal: Could not read from remote repository.',
    'port 22',
  ],
  [
    'refused',
    'error: RPC failed; HTTP 413 curl 22\nfatal: the remote end hung up unexpectedly',
    'no push of this size',
  ],
  ['refused', 'batch response: This repository is over its data quota.', 'LFS quota'],
  ['refused', 'fatal: refusing to merge unrelated histories', 'unrelated histories'],
  [
    'credentials',
    `remote: Write access to repository not granted.\n${ACCESS} The requested URL returned error: 403`,
    'Write access',
  ],
  [
    'credentials',
    `remote: This repository was archived so it is read-only.\n${ACCESS} The requested URL returned error: 403`,
    'unarchive',
  ],
  [
    'credentials',
    'ERROR: The organization has enabled or enforced SAML SSO.\nfatal: Could not read from remote repository.',
    'authorize',
  ],
  ['credentials', `${ACCESS} Received HTTP code 407 from proxy after CONNECT`, 'login of the proxy'],
  ['credentials', `${ACCESS} CONNECT tunnel failed, response 403`, 'have the proxy allow'],
  ['credentials', `${ACCESS} SSL certificate problem: self-signed certificate`, 'http.sslCAInfo'],
  ['credentials', "fatal: '../gone.git' does not appear to be a git repository", 'get-url origin'],
  ['credentials', 'fatal: unable to write loose object file: No space left on device', 'make room'],
])('a failure of git is %s: %s', (failure, stderr, words) => {
  expect(failureOf(stderr)).toMatchObject({ failure, message: expect.stringContaining(words) });
});

test("damage on the server is not taken for our mirror's", () => {
  const words = 'fatal: loose object 1234 (stored in objects/12/34) is corrupt';
  expect(failureOf(words)).toBeInstanceOf(DamageError);
  expect(failureOf(`remote: ${words}\nfatal: early EOF`)).not.toBeInstanceOf(DamageError);
});

describe('a push that the server refuses', () => {
  test.each([
    [
      'refusing to allow an OAuth App to create or update workflow `.github/workflows/ci.yml` without `workflow` scope',
      'gh auth refresh',
    ],
    [
      'refusing to allow a GitHub App to create or update workflow `ci.yml` without `workflows` permission',
      'Workflows',
    ],
    [
      'error: GH013: Repository rule violations found\n- Cannot create ref due to creations being restricted.',
      'ruleset',
    ],
    [
      'error: GH013: Repository rule violations found\n- Commits must have verified signatures.',
      'commit.gpgsign',
    ],
    ['error: GH013: Repository rule violations found\n- Push cannot contain secrets', "server's link"],
    [
      "error: cannot lock ref 'refs/heads/a/b': 'refs/heads/a' exists; cannot create\n(failed to update ref)",
      'in the way',
    ],
    ['[remote rejected] (pre-receive hook declined)', "server's rule"],
  ])('has a remedy: %s', (words, remedy) => {
    expect(remedyForRefusal(words)).toContain(remedy);
  });

  test('is tried again when the server was only in trouble', () => {
    expect(remedyForRefusal('[remote rejected] (Internal Server Error)')).toBeNull();
  });

  test("by policy comes back with the server's words and the remedy, and passes once that is applied", async () => {
    const { origin, root, sh, open, onOrigin } = createProject();
    const words = 'error: GH007: Your push would publish a private email address.';
    write(origin, {
      'hooks/pre-receive': `#!/bin/sh\nread old new ref\ngit log --format=%ae $new --not --all | grep -q ^operator@ || exit 0\necho "${words}"; exit 1`,
    });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'two' });
    expect(await ship(workdir)).toEqual({
      kind: 'refused',
      output: `${words}\n[remote rejected] (pre-receive hook declined)`,
      remedy: expect.stringContaining('git config user.email'),
    });
    sh(root, 'git config user.email 1+operator@noreply.example');
    expect(await (await open()).ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format=%ae main..topic')).toBe('1+operator@noreply.example');
  });
});

test.each(['http.proxy', 'http_proxy'])('git reaches origin through the proxy that %s names', async (way) => {
  const { origin, root, env, sh, open, onOrigin } = createProject();
  // A stand-in for a proxy and the server behind it. The host's name resolves nowhere.
  const proxy = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url);
    const isGreeting = searchParams.has('service');
    const service = searchParams.get('service') ?? pathname.split('/').at(-1);
    const answer = `${origin}.answer`;
    const shell = `git ${service.slice(4)} --stateless-rpc ${isGreeting ? '--advertise-refs' : ''} . > ${answer}`;
    await runProcess({ shell, cwd: origin, env, stdin: request, timeoutMs });
    response.setHeader('content-type', `application/x-${service}-${isGreeting ? 'advertisement' : 'result'}`);
    if (isGreeting)
      response.write(`${(service.length + 15).toString(16).padStart(4, '0')}# service=${service}\n0000`);
    response.end(readFileSync(answer));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  const address = `http://127.0.0.1:${proxy.address().port}`;
  sh(root, 'git remote set-url origin http://forge.invalid/app.git');
  if (way === 'http.proxy') sh(root, `git config http.proxy ${address}`);
  else env.http_proxy = address;

  const { prepare, ship } = await open();
  const { workdir } = await prepare();
  write(workdir, { 'a.txt': 'two' });
  expect(await ship(workdir)).toEqual(PUSHED);
  expect(onOrigin('show topic:a.txt')).toBe('two');
});
