// What the operator can write without asking anything of an agent. One word that is not listed makes it a request.

import { KNOWN_BOTS } from '../../model/products.ts';

const MAX_LENGTH = 500;

const CONFIRMATION = /^(confirmed|lgtm|👍\p{Emoji_Modifier}?\uFE0F?|:\+1:|:thumbsup:|[\s.!,*_`])*$/iu;

const VERY = '(?:(?:very|really|so|super|much|all) )*';
const GOOD =
  '(?:good|great|nice|awesome|excellent|perfect|amazing|fantastic|brilliant|wonderful|lovely|beautiful|superb|cool|neat|sweet|solid|impressive|helpful)';
const WORK = '(?:work|job|one|stuff|catch|fix(?:es)?|changes?|update|help|effort|pr|patch|review|turnaround)';
const THANKS = [
  '(?:(?:many|big|huge) )?(?:thanks|thank you|thank-you|thankyou|thx|ty|tysm|cheers|kudos)',
  '(?: (?:a lot|a ton|a bunch|a million|(?:so|very) much|again|all|everyone|team|folks))*',
  '(?: @[\\w-]+)?',
  `(?: for (?:(?:the|this|that|your) (?:(?:quick|fast|hard|${GOOD}) )?${WORK}|(?:(?:fixing|doing|handling) )?(?:this|that|it)))?`,
].join('');
const PRAISE = [
  `(?:(?:this|that|it)(?: is|'s) |(?:(?:this|that|it) )?(?:looks?|looking|sounds|works) )?${VERY}${GOOD}(?: ${WORK})?(?: to me| now)?`,
  '(?:well|nicely) done|(?:i )?love (?:it|this)|(?:much |greatly )?appreciated|(?:i )?(?:really )?appreciate (?:it|this)',
  'much better|works like a charm|bravo|wow|yay|lgtm|confirmed',
].join('|');
const KIND_WORDS = new RegExp(`(?<![\\p{L}\\d])(?:${THANKS}|${PRAISE})(?![\\p{L}\\d])`, 'giu');
const EMOJI =
  /\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200D|\uFE0F|:[a-z][\w-]*:|:?\+1:?|[:;]-?[)D]|<3/gu;
/** An emoji can say no, or ask why. */
const OBJECTION =
  /[👎❌❎✖🛑⛔🚫🙅✋🚧🚨🔴⚠❓❔⁉🤔🤨😕🙁☹😞😟😢😬😠😡🤦🐛🐞💩]|:(?:thumbsdown|x|no_\w+|stop_sign|warning|construction|(?:grey_)?question|thinking\w*|confused|disappointed|\w*frowning\w*|worried|cry|angry|rage|facepalm|bug|poop):/u;

/** Thanks, praise and emoji, and more than a bare `confirmed`, `LGTM` or 👍. */
export function isPraise(text: string): boolean {
  if (text.length > MAX_LENGTH || CONFIRMATION.test(text) || OBJECTION.test(text)) return false;
  const words = text.replace(EMOJI, ',').replace(/[*_]/g, '').replace(/\s+/g, ' ').replaceAll('’', "'");
  return /^[\s.!,;…—–-]*$/.test(words.replace(KIND_WORDS, ''));
}

/** A bare call to a review bot. */
export function isBotCommand(text: string): boolean {
  return KNOWN_BOTS.some(({ call }) => call?.test(text));
}

/** `agent-loop approve`, written as a comment. Null for any other text. */
export function typedApproval(text: string): { commit: string | null } | null {
  const typed = /^`?agent-loop +approve(?: +#?\d{1,6})?(?: +([\da-f]{7,64}))?`?\.?$/i.exec(text);
  return typed && { commit: typed[1]?.toLowerCase() ?? null };
}

/** It has no marker, so it can be typed, and every release reads it as the operator's text. */
const STEERING = /^\W{0,5}agent-loop\s+steer\b[`*_]*:?\s*/i;

export function isSteering(text: string): boolean {
  return STEERING.test(text);
}

export function steeringIn(text: string): string {
  return text.replace(STEERING, '');
}

export function needsNoAnswer(text: string): boolean {
  if (typedApproval(text)) return true;
  return (text.length <= MAX_LENGTH && CONFIRMATION.test(text)) || isPraise(text) || isBotCommand(text);
}
