// Posts without a marker come from protocol 0.2 or from a person, so only their words can be judged.
import type { Prefixed } from './prefix.ts';

export type UnmarkedKind = 'approve' | 'findings' | 'question' | 'claim' | 'note';

/** No verdict needs more than this to show what it is, and it keeps every pattern below quick. */
const OPENING_LENGTH = 500;

const SHA = /(?<![\w#])[0-9a-f]{7,40}(?!\w)/i;
const RESERVATION =
  /\b(but|however|except|unless|provided|providing|assuming|modulo|although|though|as long as|subject to|apart from|aside from|other than|conditional(ly)?|on condition)\b/i;
/** These also occur in evidence, so they count only where a clause starts. */
const CONDITION =
  /(^|[,;(—–-]|\b[0-9a-f]{7,40}\b|#\d+)[\s.:!…]*(only |just )?(once|if|when|after|pending|until|not|with (one|two|a|some|these|the following|minor|nits?|changes|reservations))\b/i;

export function classifyUnmarked({ role, text }: Prefixed): UnmarkedKind {
  const opening = openingOf(text);
  if (/^question\b/i.test(opening)) return 'question';
  if (role === 'executor') return 'note';
  if (role === 'reviewer' && /^reviewing \(/i.test(opening)) return 'claim';
  const approval = (role === 'qa' ? /^pass\b/i : /^lgtm\b/i).exec(opening);
  if (approval) return isConditional(opening.slice(approval[0].length)) ? 'findings' : 'approve';
  if (role === 'qa') return /^blocked\b/i.test(opening) ? 'findings' : 'note';
  return /^verified\b/i.test(opening) ? 'note' : 'findings';
}

function openingOf(text: string): string {
  return text
    .slice(0, OPENING_LENGTH)
    .replace(/[*`]|(?<![a-z0-9])_+|_+(?![a-z0-9])/gi, '')
    .trimStart();
}

function isConditional(afterVerdict: string): boolean {
  const [first = '', second = ''] = afterVerdict.replace(/^[ \t.:!]+/, '').split(/[.:!]\s+|\s*\n\s*/);
  const opensWithReservation = RESERVATION.exec(second)?.index === 0;
  return first.includes('?') || RESERVATION.test(first) || CONDITION.test(first) || opensWithReservation;
}

/** The commit that a verdict's first line names, in lower case and possibly short. */
export function namedCommit(text: string): string | null {
  const [firstLine = ''] = openingOf(text).split('\n');
  return SHA.exec(firstLine)?.[0].toLowerCase() ?? null;
}

const GATE_LINE = /^[ \t>*_`-]*Gate on `?([0-9a-f]{7,40})(.*)$/im;
const NO_FAILURES = /\b(0|no|zero|without) (\w+ )?(fail\w*|errors?)\b|\b(fail\w*|errors?)[\s:=]+0\b/gi;
const FAILURE =
  /\b(fail(s|ed|ing|ures?)?|errors?|errored|not (run|ok|pass\w*)|(could|did)(n't| not)|timed out|stopped by|exit(ed)?( with)?( code| status)?:? [1-9]\d*)\b|ERR!|[❌✗✖]/i;

/** The first gate line of an approval. */
export function gateQuote(text: string): { commit: string; reportsFailure: boolean } | null {
  const [, commit, rest = ''] = GATE_LINE.exec(text) ?? [];
  if (commit === undefined) return null;
  return { commit: commit.toLowerCase(), reportsFailure: FAILURE.test(rest.replace(NO_FAILURES, '')) };
}

const ACKNOWLEDGEMENT = /^(confirmed|lgtm|👍\p{Emoji_Modifier}?\uFE0F?|:\+1:|:thumbsup:|[\s.!,*_`])*$/iu;
const BOT_COMMAND = /^@greptile[\w-]*( review)?$/i;

/** A bare `confirmed`, `LGTM` or 👍, or a bare call to the review bot, asks nothing of an agent. */
export function needsNoAnswer(text: string): boolean {
  return text.length <= OPENING_LENGTH && (ACKNOWLEDGEMENT.test(text) || BOT_COMMAND.test(text));
}
