import type { LocalReview, LocalReviewer, LocalReviewRequest } from '@agent-loop/core/internal';
import { complaintOf, lastingFailure, mayPass, reviewFailure, warningsOf } from './failures.ts';
import { call, type GreptileCall, type GreptileOptions, SLOW_CALL_MS } from './program.ts';
import { readReview } from './review-output.ts';
import { findOwnRun, readStatus, runNamedIn } from './runs.ts';

const MAX_TRIES = 3;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 15_000;
/** About an hour of pauses. Counting looks, not time, leaves out the time that the machine sleeps. */
const MAX_LOOKS = 240;

/** The Greptile CLI as the local reviewer. */
export function createCliReviewer(options: GreptileOptions): LocalReviewer {
  return {
    async findEarlierRun() {
      const status = await readStatus(options);
      return status.kind === 'run' ? { kind: 'run', id: status.id } : status;
    },
    async review(request) {
      const started = await findOwnRun(options, request);
      if (started?.state === 'completed' || started?.state === 'in-flight')
        return recover(options, started.id);
      // A dead run of an earlier command must not pass for the one that is about to start.
      return startReview(
        options,
        started ? { ...request, earlierRun: { kind: 'run', id: started.id } } : request,
      );
    },
  };
}

async function startReview(options: GreptileOptions, request: LocalReviewRequest): Promise<LocalReview> {
  const args = ['review', '--json', ...(request.base === null ? [] : ['-b', request.base])];
  for (let tries = 1; ; tries++) {
    const result = await call(options, args, SLOW_CALL_MS);
    if (result.exitCode === 0) return readReview(result);
    const lasting = lastingFailure(result);
    if (lasting) throw lasting;

    const runId = runNamedIn(result) ?? (await findOwnRun(options, request))?.id;
    if (runId !== undefined) {
      const review = await recover(options, runId);
      return { ...review, warnings: [...new Set([...warningsOf(result), ...review.warnings])] };
    }
    if (!mayPass(result) || tries === MAX_TRIES) throw reviewFailure(complaintOf(result));
    tell(options, `${complaintOf(result)}; no review started, so it is asked for again`);
    await options.clock.sleep(pauseAfter(tries));
  }
}

/** Fetches a run that is ours. It never starts one. */
async function recover(options: GreptileOptions, runId: string): Promise<LocalReview> {
  tell(options, `recovering review ${runId}`);
  for (let tries = 1; ; tries++) {
    const shown = await call(options, ['review', 'show', runId, '--json'], SLOW_CALL_MS);
    if (shown.exitCode === 0) return readReview(shown);
    const lasting = lastingFailure(shown);
    if (lasting) throw lasting;
    if (tries === MAX_TRIES || !(await isWorthAnotherTry(options, runId, shown))) {
      throw reviewFailure(complaintOf(shown));
    }
    await options.clock.sleep(pauseAfter(tries));
  }
}

/** Waits for as long as the run is in flight. */
async function isWorthAnotherTry(
  options: GreptileOptions,
  runId: string,
  shown: GreptileCall,
): Promise<boolean> {
  for (let looks = 1; looks <= MAX_LOOKS; looks++) {
    const status = await readStatus(options);
    if (status.kind !== 'run' || status.id !== runId) return looks > 1 || mayPass(shown);
    if (status.state !== 'in-flight') return status.state === 'completed';
    if (looks === 1) tell(options, `review ${runId} is still running; waiting for it`);
    await options.clock.sleep(pauseAfter(looks));
  }
  throw reviewFailure(
    `review ${runId} is still running after an hour`,
    'run greploop again to go on waiting',
  );
}

function pauseAfter(tries: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS);
}

function tell({ reporter }: GreptileOptions, message: string): void {
  reporter.report({ level: 'info', event: 'review-recovery', message });
}
