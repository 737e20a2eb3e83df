import { type Clock, OutsideCallError, type Reporter, terminalText } from '@agent-loop/core/internal';

export const MAX_OUTPUT_MB = 5;

/** How one call of `greptile` went. */
export interface GreptileCall {
  ending: 'exited' | 'signalled' | 'timed-out' | 'aborted' | 'missing';
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** It printed more than `maxCaptureBytes`. */
  isCut: boolean;
}

export interface GreptileOptions {
  /** Runs the `greptile` on PATH in the checkout, with these variables added. */
  run(request: {
    args: string[];
    variables: Record<string, string>;
    timeoutMs: number;
    maxCaptureBytes: number;
  }): Promise<GreptileCall>;
  /** The commits that a review against this base can name as its base. */
  baseCommits(base: string, head: string): Promise<string[]>;
  clock: Pick<Clock, 'now' | 'sleep'>;
  reporter: Reporter;
}

export const QUICK_CALL_MS = 2 * 60_000;
/** The CLI gives up by itself after 30 minutes; this only ends one that hangs. */
export const SLOW_CALL_MS = 45 * 60_000;

const QUIET = { GREPTILE_NO_UPDATE_CHECK: '1', GREPTILE_NO_AUTO_INSTALL: '1', NO_COLOR: '1' };

export async function call(
  { run }: GreptileOptions,
  args: string[],
  timeoutMs: number,
): Promise<GreptileCall> {
  const result = await run({ args, variables: QUIET, timeoutMs, maxCaptureBytes: MAX_OUTPUT_MB * 1_000_000 });
  if (result.ending === 'aborted') throw new OutsideCallError('greptile was interrupted', 'transient');
  return { ...result, stderr: terminalText(result.stderr) };
}
