import { describe, expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

const RULES = {
  requiredChecks: ['test'],
  mustBeUpToDate: true,
  requiredApprovals: 2,
  mustResolveThreads: true,
};

async function protectedPull(protection) {
  const connection = await connectToStandIn();
  const { repo } = connection;
  repo.protect('main', protection);
  const number = repo.openPull({ files: { 'a.txt': '1\n' } });
  repo.setCheck(number, { conclusion: 'success' });
  const graphqlCalls = () => connection.standIn.requests.filter(({ path }) => path === '/graphql').length;
  return { ...connection, number, graphqlCalls };
}

describe("a base's rules", () => {
  test.each(['classic', 'ruleset'])(
    'are read from a %s protection, with what they leave to do',
    async (kind) => {
      const { repo, forge, number } = await protectedPull({ kind, ...RULES });
      const [open, resolved] = ['Why?', 'Fine'].map((body) =>
        repo.inlineComment(number, { path: 'a.txt', line: 1, body }),
      );
      repo.resolveThread(number, resolved);
      repo.push('main', { 'b.txt': '' });
      expect(await forge.snapshot(number)).toMatchObject({
        branchRules: { ...RULES, isPartial: false },
        mergeState: 'blocked',
        behindBy: 1,
        unresolvedThreads: [open],
        needsApproval: true,
      });
      expect([await forge.isProtected('main'), await forge.isProtected(repo.pull(number).branch)]).toEqual([
        true,
        false,
      ]);
    },
  );

  test("that only an administrator may read are partial, and GitHub's review decision fills the gap", async () => {
    const { repo, connect, number } = await protectedPull({
      requiredChecks: ['test'],
      requiredApprovals: 1,
      mustBeSigned: true,
    });
    const forge = connect('teammate');
    expect(await forge.snapshot(number)).toMatchObject({
      branchRules: { requiredChecks: ['test'], requiredApprovals: 0, isPartial: true },
      needsApproval: true,
    });
    repo.review(number, { state: 'APPROVED', as: 'teammate' });
    expect(await forge.snapshot(number)).toMatchObject({
      mergeState: 'blocked',
      needsApproval: false,
      unresolvedThreads: [],
    });
  });

  test('leave threads and approval unknown where GraphQL refuses', async () => {
    const { standIn, repo, connect, number } = await protectedPull({ requiredApprovals: 1 });
    repo.inlineComment(number, { path: 'a.txt', line: 1, body: 'Why?' });
    standIn.fault({ path: '/graphql', status: 200, body: { data: null, errors: [{ message: 'No' }] } });
    expect(await connect('teammate').snapshot(number)).toMatchObject({
      unresolvedThreads: null,
      needsApproval: null,
    });
  });

  test('cost no GraphQL where the lists tell', async () => {
    const { forge, number, graphqlCalls } = await protectedPull(RULES);
    expect(await forge.snapshot(number)).toMatchObject({ unresolvedThreads: [], needsApproval: true });
    expect(graphqlCalls()).toBe(0);
  });

  test('are absent on the free plan, and show at once when they begin to block', async () => {
    const { standIn, repo, forge } = await connectToStandIn();
    const number = repo.openPull();
    standIn.fault({
      path: '/rules/',
      status: 403,
      body: { message: 'Upgrade to GitHub Pro' },
      times: Infinity,
    });
    expect(await forge.snapshot(number)).toMatchObject({ mergeState: 'clear', branchRules: undefined });
    repo.protect('main', { requiredChecks: ['e2e'] });
    expect((await forge.snapshot(number)).branchRules.requiredChecks).toEqual(['e2e']);
  });
});

test('threads past the first hundred are read, and each is resolved in one request', async () => {
  const { standIn, repo, forge, number, graphqlCalls } = await protectedPull({ mustResolveThreads: true });
  repo.review(number, {
    comments: Array.from({ length: 101 }, () => ({ path: 'a.txt', line: 1, body: 'Here' })),
  });
  const threads = (await forge.snapshot(number)).unresolvedThreads;
  expect(threads).toHaveLength(101);
  standIn.requests.length = 0;
  for (const thread of threads) await forge.resolveThread(number, thread);
  expect(graphqlCalls()).toBe(2 + 101);
  await forge.resolveThread(number, threads[0]);
  expect(await forge.snapshot(number)).toMatchObject({ mergeState: 'clear', unresolvedThreads: [] });
});

test('a token that may not read check runs goes by the jobs while only a review is missing', async () => {
  const { standIn, repo, connect, number } = await protectedPull({ kind: 'ruleset', requiredApprovals: 1 });
  const grants = {
    contents: 'read',
    issues: 'write',
    pull_requests: 'write',
    statuses: 'read',
    actions: 'read',
  };
  standIn.addUser('fine', { association: 'COLLABORATOR', grants });
  const forge = connect('fine');
  expect((await forge.snapshot(number)).checks).toMatchObject([{ name: 'test', state: 'passed' }]);
  repo.protect('main', { kind: 'ruleset', requiredChecks: ['of another app'] });
  expect((await forge.snapshot(number)).checks).toBeNull();
});
