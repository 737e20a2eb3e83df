import { expect } from 'vitest';
import { runArgs } from '../../test/run/project.ts';
import { tokenOf } from './support/accounts.ts';
import { type Interceptor, isWrite, openFront } from './support/front.ts';
import { ISSUE } from './support/story.ts';
import { test } from './support/world.ts';

const answering =
  (status: number, body: string, headers = {}): Interceptor =>
  async ({ path }, forward) =>
    path.endsWith('/version') ? { status, body, headers } : forward();

test('bad input gets one clear line before any write', async ({ createWorld }) => {
  const world = await createWorld({ subPath: '/git' });
  const { repo, front } = world;
  const machine = await world.machine();
  await repo.createIssue(ISSUE);
  const closed = await openFront();
  closed.close();
  const scoped = async (scopes: string) => ({ GITEA_TOKEN: await tokenOf('operator', scopes.split(' ')) });

  const cases: [string, object, Interceptor?][] = [
    ['GITEA_URL is not a plain web address', { GITEA_URL: 'git.example.invalid' }],
    ['is not a Gitea or Forgejo server', { GITEA_URL: front.url.replace('/git', '') }],
    ['is not a Gitea or Forgejo server', {}, answering(200, '<h1>Welcome</h1>')],
    ['check the network and GITEA_URL', { GITEA_URL: closed.url }],
    ['runs version 1.19.4, which is too old', {}, answering(200, '{"version":"1.19.4"}')],
    ['no Gitea token: set GITEA_TOKEN', { GITEA_TOKEN: undefined, GH_TOKEN: 'for-another-project' }],
    ['GITEA_TOKEN holds a GitHub token', { GITEA_TOKEN: `ghp_${'a'.repeat(36)}` }],
    ['Gitea does not accept the token', { GITEA_TOKEN: 'a'.repeat(40) }],
    ['lacks the scope write:repository', await scoped('read:repository write:issue read:user')],
    ['lacks the scope write:issue', await scoped('write:repository read:issue read:user')],
    ['lacks the scope read:user', await scoped('write:repository write:issue')],
  ];
  for (const [message, env, interceptor] of cases) {
    const end = interceptor && front.intercept(interceptor);
    front.requests.length = 0;
    const { exitCode, stderr } = await machine.cli(runArgs(world, {}, '--until-idle'), { env });
    end?.();
    expect.soft(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(message)]);
    expect.soft([exitCode > 0, front.requests.filter(isWrite), world.turns], message).toEqual([true, [], []]);
    if (!/scope|accept/.test(message))
      expect(
        front.requests.filter(({ hasToken }) => hasToken),
        message,
      ).toEqual([]);
  }
});
