import { expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

async function withPull(options) {
  const connection = await connectToStandIn(options);
  const number = connection.repo.openPull();
  return { ...connection, number, checks: async () => (await connection.forge.snapshot(number)).checks };
}

test("Copilot's runs and our own workflow are marked, and are no sign of CI", async () => {
  const files = {
    '.github/workflows/agent-loop.yml': 'on: push\n',
    '.github/workflows/loop.yml': 'name: agent-loop\n',
  };
  const { repo, forge, number, checks } = await withPull({ files });
  repo.setCheck(number, { workflow: 'Copilot', event: 'dynamic', conclusion: 'success' });
  repo.setCheck(number, { workflow: 'agent-loop' });
  repo.setCheck(number, { conclusion: 'success' });
  expect((await checks()).map(({ notCi }) => notCi)).toEqual(['forge', 'own', undefined]);
  expect(await forge.hasWorkflows()).toBe(false);
});

test("what never started says so, in GitHub's words", async () => {
  const { repo, number, checks } = await withPull();
  const message = 'The job was not started because recent account payments have failed.';
  repo.setCheck(number, { name: 'unpaid', conclusion: 'failure', step: null, annotations: [{ message }] });
  repo.setCheck(number, { name: 'red', conclusion: 'failure' });
  repo.setCheck(number, { name: 'fail-fast', conclusion: 'cancelled', step: null });
  repo.setCheck(number, { name: 'no runner', workflow: 'GPU', conclusion: 'cancelled', step: null });
  repo.addJoblessRun(number, { workflow: 'Fork', conclusion: 'action_required' });
  repo.addJoblessRun(number, { workflow: 'Broken', conclusion: 'startup_failure' });
  repo.addJoblessRun(number, { workflow: 'Invalid', conclusion: 'failure' });
  const found = await checks();
  expect(Object.fromEntries(found.map(({ name, neverStarted }) => [name, neverStarted]))).toEqual({
    unpaid: 'other',
    'no runner': 'other',
    'Fork (workflow run)': 'approval',
    'Broken (workflow run)': 'other',
    'Invalid (workflow run)': 'other',
  });
  expect(found[0].summary).toBe(message);
});

test('a failure is its step, its annotations and the log up to the last error', async () => {
  const { repo, forge, number, checks } = await withPull();
  const cleanUp = `Post job cleanup.\n${`[command]git config --unset ${'x'.repeat(200)}\n`.repeat(200)}`;
  const annotations = [
    { path: 'sum.js', line: 3, message: 'expected 2' },
    { message: 'Node 16 is deprecated', level: 'warning' },
    { message: 'Exit code 1' },
  ];
  const log = `npm test\nexpected 2\n##[error]Exit code 1\n${cleanUp}`;
  repo.setCheck(number, { conclusion: 'failure', step: 'Run the tests', annotations, log });
  repo.setCheck(number, { name: 'silent', conclusion: 'timed_out', log: `waiting\n${cleanUp}` });
  const [failed, silent] = await checks();
  expect(await forge.checkFailure(failed)).toEqual({
    step: 'Run the tests',
    annotations: [annotations[0], { path: '', line: null, message: 'Exit code 1' }],
    log: 'npm test\nexpected 2\n##[error]Exit code 1\n',
  });
  expect(await forge.checkLog(silent)).toBe('waiting\n');
});

test('a rerun waits for the other jobs of its run, and takes along those that fail-fast cancelled', async () => {
  const { repo, forge, number, checks } = await withPull();
  repo.setCheck(number, { name: 'flaky', conclusion: 'failure' });
  repo.setCheck(number, { name: 'slow' });
  repo.setCheck(number, { name: 'lint', conclusion: 'success' });
  const effect = { type: 'rerun-check', check: (await checks())[0] };
  expect(await forge.apply(effect)).toMatchObject({ kind: 'declined', isTooEarly: true });
  repo.setCheck(number, { name: 'slow', conclusion: 'cancelled' });
  expect(await forge.apply(effect)).toEqual({ kind: 'done' });
  expect((await checks()).filter(({ state }) => state === 'pending').map(({ name }) => name)).toEqual([
    'flaky',
    'slow',
  ]);
  expect((await forge.apply(effect)).isTooEarly).toBeUndefined();
});

test.each(['/check-runs', '/status', '/actions/runs'])(
  'a 5xx on %s is an outage, not a token that may not read',
  async (path) => {
    const { standIn, checks } = await withPull();
    standIn.fault({ path, status: 502, times: Infinity });
    await expect(checks()).rejects.toMatchObject({ failure: 'transient' });
  },
);
