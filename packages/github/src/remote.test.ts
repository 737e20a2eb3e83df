import { isLoopback, parseRemote } from '@agent-loop/rest';
import { expect, test } from 'vitest';
import { apiUrlFor } from './remote.ts';
import { findToken } from './token.ts';

test.each([
  'https://github.com/Owner/my.repo',
  'https://github.com/Owner/my.repo.git/',
  ' https://x-access-token:secret@GitHub.com/Owner/my.repo.git\r\n',
  'git@github.com:Owner/my.repo.git',
  'git@github.com:/Owner/my.repo',
  'github.com:Owner/my.repo',
  'ssh://git@github.com:22/Owner/my.repo.git',
  'git+ssh://git@github.com/Owner/my.repo.git',
  'git://github.com/Owner/my.repo.git',
])('reads the remote %j', (url) => {
  expect(parseRemote(url)).toEqual({ host: 'github.com', repo: 'Owner/my.repo' });
});

test.each(['', '/srv/o/r.git', '../o/r', 'file:///srv/o/r.git', 'C:/o/r', 'https://github.com/o', './a:b/c'])(
  '%j names no repository',
  (url) => expect(parseRemote(url)).toBeNull(),
);

test.each([
  ['git@github.com:o/r', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/o/r', 'https://api.github.com'],
  ['git@github.com-work:o/r', 'https://api.github.com'],
  ['work:o/r', 'https://api.github.com'],
  ['/srv/o/r.git', 'https://api.github.com'],
  ['acme@acme.ghe.com:o/r', 'https://api.acme.ghe.com'],
  ['https://git.example.com:8443/o/r', 'https://git.example.com:8443/api/v3'],
  ['ssh://git@git.example.com:2222/o/r', 'https://git.example.com/api/v3'],
  ['https://github.com.example.com/o/r', 'https://github.com.example.com/api/v3'],
])('the API of %s is %s', (url, api) => {
  expect(apiUrlFor({ GITHUB_API_URL: '' }, parseRemote(url))).toBe(api);
});

test('GITHUB_API_URL wins, and a wrong one is refused without being quoted', () => {
  const remote = parseRemote('git@github.com:o/r');
  expect(apiUrlFor({ GITHUB_API_URL: ' http://127.0.0.1:9/api/ ' }, remote)).toBe('http://127.0.0.1:9/api');
  expect(() => apiUrlFor({ GITHUB_API_URL: 'example.com' }, remote)).toThrow(/GITHUB_API_URL/);
  expect(() => apiUrlFor({ GITHUB_API_URL: 'https://u:secret@example.com' }, remote)).toThrow(
    /^(?!.*secret)/,
  );
});

test('only this machine is loopback', () => {
  expect(['http://localhost:1', 'http://127.0.0.2', 'http://[::1]:1'].every(isLoopback)).toBe(true);
  expect(isLoopback('https://127.0.0.1.example.com')).toBe(false);
});

test('finds the token in the documented order', async () => {
  const gh = async () => 'from-gh\n';
  expect(await findToken({ GH_TOKEN: 'a\r\n', GITHUB_TOKEN: 'b' }, gh)).toBe('a');
  expect(await findToken({ GH_TOKEN: ' ', GITHUB_TOKEN: 'b' }, gh)).toBe('b');
  expect(await findToken({}, gh)).toBe('from-gh');
  await expect(findToken({}, async () => null)).rejects.toThrow(/set GH_TOKEN/);
  await expect(findToken({ GH_TOKEN: 'token secret' }, gh)).rejects.toThrow(/^GH_TOKEN holds(?!.*secret)/);
});
