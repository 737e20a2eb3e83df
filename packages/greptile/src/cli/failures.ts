import { clip, OutsideCallError, oneLine } from '@agent-loop/core/internal';
import type { GreptileCall } from './program.ts';

export const SIGN_IN = 'run `greptile login`';

const SIGN_IN_TROUBLE = /not signed in|session expired|API key invalid or revoked|sign-in could not be read/i;

/** Failures that no second try can clear, each with what to do instead. */
const LASTING: [RegExp, string][] = [
  [SIGN_IN_TROUBLE, SIGN_IN],
  [/not connected to Greptile yet/i, 'connect the repository to Greptile'],
  [/detached HEAD/i, 'check out a branch'],
  [/does not have a Git remote/i, 'add a remote'],
  [/could not find (base|the default) branch|does not share history/i, 'name the right base with -b'],
  [/no committed code changes to review/i, 'commit your work, or name another base with -b'],
  [/too large to send/i, 'split the branch, or name a nearer base with -b'],
  [/every committed change was held back/i, 'Greptile has nothing on this branch that it may read'],
  [
    /daily review limit reached|you.ve used|require a paid plan|flex usage limit/i,
    'run greploop again when your plan allows',
  ],
  [/review was cancelled/i, 'another review of this commit took its place; run greploop again'],
];
const PASSING = /Greptile is busy|server error|did not start within|temporarily unavailable/i;
const BAD_INVOCATION = 2;
const NOT_ENABLED = 6;

export function isSignInTrouble(text: string): boolean {
  return SIGN_IN_TROUBLE.test(text);
}

export function mayPass({ stderr }: GreptileCall): boolean {
  return PASSING.test(stderr);
}

export function lastingFailure(result: GreptileCall): OutsideCallError | null {
  const complaint = complaintOf(result);
  const fix = LASTING.find(([phrase]) => phrase.test(complaint))?.[1];
  if (fix) return reviewFailure(complaint, fix);
  const isRefused = result.exitCode === BAD_INVOCATION || result.exitCode === NOT_ENABLED;
  return isRefused ? reviewFailure(complaint, 'run `greptile review` to see more') : null;
}

/** Never `transient`: a driver would try again without end, and each try can cost a review. */
export function reviewFailure(complaint: string, fix = 'run greploop again to retry'): OutsideCallError {
  return new OutsideCallError(`greptile review failed: ${complaint} (${fix})`, 'refused');
}

export function complaintOf({ stderr, exitCode, ending }: GreptileCall): string {
  const lines = stderr.split('\n').filter((line) => warningIn(line) === null);
  const said = clip(oneLine(lines.join('\n')).replace(/^error: /, ''), 500);
  return said || (exitCode === null ? ending : `exit ${exitCode}`);
}

const MAX_WARNINGS = 20;

/** Each warning with its indented lines, which name the files. */
export function warningsOf({ stderr }: GreptileCall): string[] {
  return stderr
    .split(/\n(?![ \t])/)
    .flatMap((block) => warningIn(oneLine(block)) ?? [])
    .slice(0, MAX_WARNINGS)
    .map((warning) => clip(warning, 1000));
}

function warningIn(line: string): string | null {
  return /^warning: *(.+)/i.exec(line)?.[1] ?? null;
}
