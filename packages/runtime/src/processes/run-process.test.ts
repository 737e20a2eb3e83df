import { tmpdir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { processIdentity } from './liveness.ts';
import { runProcess } from './run-process.ts';

const base = { cwd: tmpdir(), env: { PATH: process.env.PATH }, timeoutMs: 120_000, graceMs: 100 };
const untilGone = (pid: string) =>
  vi.waitUntil(() => processIdentity(Number(pid)) === null, { timeout: 60_000 });

test('passes stdin and the given environment alone, and keeps the streams apart', async () => {
  const result = await runProcess({ ...base, shell: 'cat; echo "[$HOME]" >&2; exit 3', stdin: 'é' });
  expect(result).toMatchObject({ ending: 'exited', exitCode: 3, stdout: 'é', stderr: '[]\n', isCut: false });
});

test('keeps the end of long output, and ignores input that is not read', async () => {
  const result = await runProcess({
    ...base,
    shell: 'seq 50000',
    maxCaptureBytes: 12,
    stdin: 'x'.repeat(1e6),
  });
  expect(result).toMatchObject({ stdout: '49999\n50000\n', isCut: true });
});

test('tells a missing program from a missing folder', async () => {
  expect(await runProcess({ ...base, command: 'no-such-program' })).toMatchObject({ ending: 'missing' });
  await expect(runProcess({ ...base, command: 'true', cwd: '/no/such/folder' })).rejects.toThrow('is gone');
});

test("ends a background child when the leader exits, and reports the leader's code", async () => {
  const result = await runProcess({ ...base, shell: 'sleep 500 & echo $!' });
  expect(result.exitCode).toBe(0);
  await untilGone(result.stdout);
});

test('an abort ends the whole group, even one that ignores SIGTERM', async () => {
  const stop = new AbortController();
  const shell = 'trap "" TERM; sleep 500 & echo $!; wait';
  const result = await runProcess({ ...base, shell, signal: stop.signal, onOutput: () => stop.abort() });
  expect(result).toMatchObject({ ending: 'aborted', exitCode: null, signal: 'SIGKILL' });
  await untilGone(result.stdout);
});

test('ends at the deadline', async () => {
  expect(await runProcess({ ...base, shell: 'sleep 500', timeoutMs: 20 })).toMatchObject({
    ending: 'timed-out',
  });
});
