import { expect, onTestFinished, test, vi } from 'vitest';
import { tellOfSlowSteps } from './slow-steps.ts';

test('a step that takes over two seconds says what it is doing, and a quicker one says nothing', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const after = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms, 'done'));
  const said = [];
  const { workspace, forge } = tellOfSlowSteps({
    workspace: { install: after(2500), push: after(1500) },
    forge: { snapshot: after(3000), now: () => 7 },
    reporter: { report: ({ message }) => said.push(message) },
  });
  const calls = [
    workspace.install({ command: 'npm ci' }),
    workspace.push({ branch: 'a' }),
    forge.snapshot(4),
  ];
  await vi.advanceTimersByTimeAsync(5000);
  expect(await Promise.all(calls)).toEqual(['done', 'done', 'done']);
  expect([said, forge.now()]).toEqual([['running install: npm ci', 'reading #4'], 7]);
});
