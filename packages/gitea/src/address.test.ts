import { expect, test } from 'vitest';
import { findGiteaToken, giteaUrlFor } from './address.ts';

test.each([
  ['https://git.example.invalid/o/r.git', 'https://git.example.invalid/api/v1'],
  [
    'http://me:secret@git.example.invalid:3000/code/forge/o/r/',
    'http://git.example.invalid:3000/code/forge/api/v1',
  ],
  ['git@Git.Example.invalid:o/r.git', 'https://git.example.invalid/api/v1'],
  ['ssh://git@git.example.invalid:2222/o/r.git', 'https://git.example.invalid/api/v1'],
  ['work:o/r.git', null],
  ['/srv/o/r.git', null],
])('the API of %s is %s', (remote, apiUrl) => {
  expect(giteaUrlFor({}, remote)).toBe(apiUrl);
});

test.each(['https://a.invalid/git', ' https://A.invalid/git/\r\n', 'https://a.invalid/git/api/v1/'])(
  'GITEA_URL=%j outranks the remote',
  (GITEA_URL) =>
    expect(giteaUrlFor({ GITEA_URL }, 'https://b.invalid/o/r')).toBe('https://a.invalid/git/api/v1'),
);

test('a token is trimmed, and one that cannot be sent is refused without being quoted', () => {
  expect(findGiteaToken({ GITEA_TOKEN: ' abc\r\n' })).toBe('abc');
  expect(() => findGiteaToken({ GITEA_TOKEN: 'token abc' })).toThrow(/^GITEA_TOKEN holds a space(?!.*abc)/);
});
