import { expect, test } from 'vitest';
import { createCliReviewer } from './cli-reviewer.ts';
import findings from './fixtures/1-review-findings.json' with { type: 'json' };
import noComments from './fixtures/2-review-no-comments.json' with { type: 'json' };
import timeout from './fixtures/3-timeout-then-recovery.json' with { type: 'json' };
import states from './fixtures/4-whoami-and-status.json' with { type: 'json' };
import failures from './fixtures/5-review-failures.json' with { type: 'json' };
import { checkGreptile } from './preflight.ts';

const HEAD = '76e15a9c95df9320298a1581f1919d0e8a993179';
const [signedOut, signedIn, corrupt, noRun, failedRun] = states.runs;
const [timedOut, inFlight, unconfirmed, completed, shown] = timeout.runs;
const failed = (stderr: string) => ({ exitCode: 1, stdout: '', stderr });

/** Gives these answers in order, whatever is asked. */
function replay(...answers: object[]) {
  const calls: string[] = [];
  const options = {
    async run({ args }) {
      calls.push(args.slice(0, 2).join(' '));
      return { ending: 'exited', isCut: false, ...answers[calls.length - 1] };
    },
    baseCommits: async () => ['another base'],
    clock: { now: () => 0, sleep: async () => {} },
    reporter: { report() {} },
  };
  const review = (request = {}) =>
    createCliReviewer(options).review({ head: HEAD, base: null, earlierRun: { kind: 'none' }, ...request });
  return { calls, options, review };
}

test('reads findings, scores and warnings', async () => {
  expect(await replay(noRun, findings.runs[0]).review()).toMatchObject({
    confidence: 2,
    warnings: ['1 binary file not included in the review'],
    findings: [
      { id: 'c-101', severity: 'P1', suggestion: expect.stringContaining('>= 1') },
      { id: 'c-102', side: 'old', isSecurity: true, startLine: 30, endLine: 31 },
      { id: 'docs/loans.md:9:2', severity: 'P2' },
    ],
  });
  const reviews = await Promise.all(noComments.runs.map((run) => replay(noRun, run).review()));
  expect(reviews.map(({ confidence }) => confidence)).toEqual([5, 3, null]);
});

test.each([
  '',
  '[]',
  '{}',
  '{"comments":null}',
  '{"comments":[{"path":"a"}]}',
  '{"comments":[],"confidence":9}',
])('output %j is never a review without comments', async (stdout) => {
  await expect(replay(noRun, { exitCode: 0, stdout, stderr: '' }).review()).rejects.toThrow(
    "greptile's output",
  );
});

test('recovers a run that timed out', async () => {
  const { review } = replay(noRun, timedOut, timedOut, inFlight, unconfirmed, completed, shown);
  expect((await review()).findings).toMatchObject([{ id: 'c-201' }]);
});

test.each([...failures.runs.slice(0, 7), failures.runs[8]])('reports at once: $stderr', async (run) => {
  const { review, calls } = replay(noRun, run);
  await expect(review()).rejects.toMatchObject({ failure: 'refused', exitCode: 2 });
  expect(calls).toEqual(['review status', 'review --json']);
});

test('a run that failed on the server is not started again', async () => {
  const { review, calls } = replay(noRun, failures.runs[7], failures.runs[7], failedRun);
  await expect(review()).rejects.toThrow('review failed');
  expect(calls).toEqual(['review status', 'review --json', 'review show', 'review status']);
});

test('a busy service is asked three times', async () => {
  const busy = failed('error: Greptile is busy\n');
  expect((await replay(noRun, busy, noRun, busy, noRun, shown).review()).confidence).toBe(4);
  await expect(replay(noRun, busy, noRun, busy, noRun, busy, noRun).review()).rejects.toThrow('busy');
});

test.each([
  ['was there before', { earlierRun: { kind: 'run', id: JSON.parse(completed.stdout).runId } }],
  ['is of another commit', { head: 'another head' }],
  ['is against another base', { base: 'develop' }],
])('a finished run that %s is not taken', async (_, request) => {
  await expect(replay(completed, failed('error: lost\n'), completed, shown).review(request)).rejects.toThrow(
    'lost',
  );
});

test('the sign-in is judged by what whoami says, not only by its exit code', async () => {
  const check = (whoami: object) =>
    checkGreptile(replay({ exitCode: 0, stdout: 'greptile v3.8.0\n', stderr: '' }, whoami).options);
  await expect(check(signedIn)).resolves.toBeUndefined();
  for (const whoami of [signedOut, corrupt, { exitCode: 0, stdout: '', stderr: '' }]) {
    await expect(check(whoami)).rejects.toThrow('greptile login');
  }
});
