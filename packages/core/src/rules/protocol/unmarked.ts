// Posts without a marker come from protocol 0.2 or from a person, so only their words can be judged.
import type { Prefixed } from './prefix.ts';

export type UnmarkedKind = 'approve' | 'findings' | 'question' | 'claim' | 'note';

/** No verdict needs more than this to show what it is, and it keeps every pattern below quick. */
const OPENING_LENGTH = 500;

const SHA = /(?<![\w#])[0-9a-f]{7,40}(?!\w)/i;
/** A link to a run or a comment has long numbers that are no commits. */
const LINK_TO_NO_COMMIT = /https?:\/\/(?!\S*\/commits?\/)[^\s)]*/gi;
const RESERVATION =
  /\b(but|however|except|unless|provided|providing|assuming|modulo|barring|although|though|(as|so) long as|as soon as|subject to|contingent|apart from|aside from|other than|conditional(ly)?|on condition|withdrawn|retracted|revoked|rescinded|(do not|don['’]t) merge)\b/i;
/** These also occur in evidence, so they count only where a clause starts. */
const CONDITION =
  /(^|[,;(—–]|\s-+|-\s|\b[0-9a-f]{7,40}\b|#\d+)[\s.:!…-]*(only |just )?(once|if|when|after|pending|until|not|needs|minus|(with|w\/) (one|two|a|some|these|the following|minor|nits?|changes|reservations))\b(?!-\w)/i;
/** As in `LGTM was premature`, where the word is the subject and no verdict. */
const MENTION = /^(is|was|would|will|should|cannot|can['’]t|withheld|denied|rate)\b/i;
/** The second sentence is where the evidence goes, so it is a condition only when it plainly says so. */
const LATE_CONDITION =
  /^[\s—–-]*(once|pending|only (once|if|when|after)|(if|when|after) you|merge (only )?(once|if|when|after))\b(?!-\w)/i;
/** A demand is one wherever it stands. Steps for the operator follow `Before you merge:` instead. */
const DEMAND =
  /\b(please (fix|add|address|remove|rename|update|rebase)|(must|needs? to) be (fixed|addressed)|to (fix|address) (before|first)|(do not|don['’]t) merge (this|it|yet|until|before))\b/i;
const HAND_STEPS = /^[ \t-]*(before you merge|after merge):.*/gim;
/** Not the mark inside a URL or in `a?.b`. */
const QUESTION_MARK = /[?？](?!\.?\w)/;

export function classifyUnmarked({ role, text }: Prefixed): UnmarkedKind {
  const opening = openingOf(text);
  if (/^question(\b|s *(:|for\b|\r?\n))/i.test(opening)) return 'question';
  if (role === 'executor') return 'note';
  if (role === 'reviewer' && /^reviewing \(/i.test(opening)) return 'claim';
  const approval = (role === 'qa' ? /^pass\b/i : /^lgtm\b/i).exec(opening);
  if (approval) return isConditional(opening.slice(approval[0].length)) ? 'findings' : 'approve';
  if (role === 'qa') return /^blocked\b/i.test(opening) ? 'findings' : 'note';
  return /^verified\b/i.test(opening) ? 'note' : 'findings';
}

/** Without emphasis and code spans. A fence stays, because what is in one is quoted. */
function openingOf(text: string): string {
  return text
    .slice(0, OPENING_LENGTH)
    .replace(/\*|(?<!`)`{1,2}(?!`)|(?<![a-z0-9])_+|_+(?![a-z0-9])/gi, '')
    .trimStart();
}

function isConditional(afterVerdict: string): boolean {
  const [first = '', second = ''] = afterVerdict.replace(/^[ \t.:!]+/, '').split(/[.:!]\s+|\s*\n\s*/);
  const opensWithReservation = RESERVATION.exec(second)?.index === 0;
  const isFirstConditional = [QUESTION_MARK, RESERVATION, CONDITION].some((pattern) => pattern.test(first));
  return (
    MENTION.test(afterVerdict.replace(/^[ \t]+/, '')) ||
    isFirstConditional ||
    opensWithReservation ||
    LATE_CONDITION.test(second) ||
    DEMAND.test(afterVerdict.replace(HAND_STEPS, ''))
  );
}

/** The commit that a verdict's first line names, else its gate line, in lower case and possibly short. */
export function namedCommit(text: string): string | null {
  const [firstLine = ''] = openingOf(text).split('\n');
  return (
    SHA.exec(firstLine.replace(LINK_TO_NO_COMMIT, ''))?.[0].toLowerCase() ?? gateQuote(text)?.commit ?? null
  );
}

const GATE_LINE = /^[ \t>*_`-]*Gate on `?([0-9a-f]{7,40})(.*)$/im;
/** In `pass 0 fail 3`, the zero counts the passes. */
const NO_FAILURES =
  /\b((?<!(?<!\d )\bpass(ed)?:? )0|no|zero|without) (\w+ )?(fail\w*|errors?)\b|\b(fail\w*|errors?)[\s:=]+0\b/gi;
const FAILURE =
  /\b(fail(s|ed|ing|ures?)?|\w*errors?|errored|killed|aborted|crashed|not (run|ok|found|pass\w*)|(could|did)(n't| not)|timed out|stopped by|exit(ed)?( with)?( code| status)?:? [1-9]\d*)\b|ERR!|[❌✗✖]/i;

/** The first gate line of an approval. */
export function gateQuote(text: string): { commit: string; reportsFailure: boolean } | null {
  const [, commit, rest = ''] = GATE_LINE.exec(text) ?? [];
  if (commit === undefined) return null;
  return { commit: commit.toLowerCase(), reportsFailure: FAILURE.test(rest.replace(NO_FAILURES, '')) };
}
