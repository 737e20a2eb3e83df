import { oneLine } from '../../rules/text/characters.ts';

/** GitHub's limit for the description of a commit status. */
const MAX_DESCRIPTION = 140;

/** What became of one head on the runner's machine. */
export type GateRun =
  | { kind: 'ran'; step: 'install' | 'gate'; ending: GateEnding; lastLine: string; logName: string }
  | { kind: 'no-checkout'; problem: string }
  /** The pull request's ref is not at the head that was listed. */
  | { kind: 'moved' }
  | { kind: 'stopped' };

export type GateEnding = { exitCode: number } | { signal: string } | { timeout: string };

export interface GateVerdict {
  state: 'success' | 'failure' | 'error';
  description: string;
  logName?: string;
}

/** `mayQuote` is false for output that must not leave the machine. */
export function verdictOf(
  run: Extract<GateRun, { kind: 'ran' | 'no-checkout' }>,
  mayQuote: boolean,
): GateVerdict {
  if (run.kind === 'no-checkout') {
    return {
      state: 'error',
      description: statusText(`checkout failed${mayQuote ? `: ${run.problem}` : ''}`),
    };
  }
  const { ending, logName } = run;
  const quote = mayQuote && !('timeout' in ending) ? run.lastLine : '';
  if (run.step === 'install') {
    return {
      state: 'error',
      description: statusText(`install failed: ${quote || howItEnded(ending)}`),
      logName,
    };
  }
  if (hasPassed(ending))
    return { state: 'success', description: statusText(quote || 'gate passed'), logName };
  const plain = 'exitCode' in ending ? `gate failed (${howItEnded(ending)})` : `gate ${howItEnded(ending)}`;
  return { state: 'failure', description: statusText(quote || plain), logName };
}

export function hasPassed(ending: GateEnding): boolean {
  return 'exitCode' in ending && ending.exitCode === 0;
}

/** GitHub refuses a description with a character of four bytes, such as most emoji. */
export function statusText(text: string): string {
  return oneLine(text.replace(/[\u{10000}-\u{10ffff}]/gu, '')).slice(0, MAX_DESCRIPTION);
}

function howItEnded(ending: GateEnding): string {
  if ('exitCode' in ending) return `exit ${ending.exitCode}`;
  return 'signal' in ending ? `stopped by ${ending.signal}` : `timed out after ${ending.timeout}`;
}
