import type { ToolFailure, TurnOutput } from '../../ports/adapter.ts';
import { readResetTime } from './reset-time.ts';

/** A tool says why it stopped last of all. Earlier lines are the work, which may mention anything. */
const LAST_LINES = 8;
const LAST_CHARACTERS = 2000;
/** These come after the line that says what went wrong, and would crowd it out. */
const STACK_FRAME = /^\s+at .*:\d+:\d+\)?(?: \{)?$/;

const USAGE_LIMIT =
  /\b(?:usage|session|weekly|daily|monthly|\d-hour) limit|hit your (?:\w+ )?limit|rate.?limit(?:_error|ed|.exceeded| reached)|quota (?:\w+ ){0,2}(?:exceeded|exhausted|reached)|(?:exceeded|exhausted) your (?:\w+ )?(?:quota|capacity)|resource.exhausted|too many requests|throttled by the service|(?:error|status|http|code)\W{1,3}429\b/i;
const NO_CREDIT =
  /credit balance is too low|insufficient.(?:quota|credits?)|billing.error|out of credits|your spend cap/i;
/** Such a limit is over within a minute, though the provider may not say so. */
const PER_MINUTE = /per.min|\b[RT]PM\b/i;
const LOGIN =
  /not (?:logged|signed) in|please (?:run \S{0,20}\s?\/?)?(?:log|sign) ?in|run \/login|(?:invalid|incorrect|missing) (?:x-)?api.key|api.key (?:is )?(?:not valid|invalid)|authentication.(?:error|failed|required)|(?:token|session|login) (?:has )?expired|failed to authenticate|credentials (?:are )?expired|could not be refreshed|log out and sign in|401 unauthorized|(?:error|status|http|code)\W{1,3}401\b/i;
const OUTAGE =
  /overloaded|experiencing high demand|model is at capacity|request timed out|service.unavailable|temporarily unavailable|internal server error|bad gateway|gateway time-?out|(?:error|status|http|code)\W{1,3}5(?:0[0234]|29)\b|connection error|unable to connect to (?:the )?api|stream disconnected|fetch failed|\b(?:ENOTFOUND|EAI_AGAIN|ECONNRESET)\b/i;

/**
 * What the last words of a tool that failed mean: a usage limit, a login failure, an outage, or else a
 * plain error. `loginFix` tells the user how to sign in to that tool.
 */
export function readFailure(
  text: string,
  time: Pick<TurnOutput, 'now' | 'utcOffsetMinutes'>,
  loginFix: string,
): ToolFailure {
  const lines = text
    .trimEnd()
    .slice(-LAST_CHARACTERS)
    .split(/[\r\n]+/)
    .filter((line) => !STACK_FRAME.test(line))
    .slice(-LAST_LINES);
  const detail = lines.join(' ').replace(/\s+/g, ' ').trim();
  // The last telling line decides: a tool may retry through an outage and then find its login gone.
  for (const line of lines.toReversed()) {
    if (NO_CREDIT.test(line)) return { kind: 'login', fix: 'the account has no credit left: add some' };
    if (USAGE_LIMIT.test(line)) {
      const unsaid = PER_MINUTE.test(line) ? time.now + 60_000 : null;
      return { kind: 'usage-limit', resetsAt: readResetTime(detail, time) ?? unsaid };
    }
    if (LOGIN.test(line)) return { kind: 'login', fix: loginFix };
    if (OUTAGE.test(line)) return { kind: 'outage', detail: line.trim() };
  }
  return { kind: 'error', detail };
}
