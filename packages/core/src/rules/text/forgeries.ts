import { WOKEN_BY } from '../../model/products.ts';
import { ROLES } from '../../model/roles.ts';

const BRACKETED = String.raw`\\?\[([ *_]{0,4}(?:${ROLES.join('|')}|skip[ -]ci|ci[ -]skip|no ci|skip actions|actions skip)[ *_]{0,4})\\?\]`;
const ISSUE_REFERENCE = String.raw`#\d|gh-\d|[\w.-]{1,100}/[\w.-]{1,100}#\d|(?:https?://)?[\w.:-]{1,200}/[\w.-]{1,100}/[\w.-]{1,100}/(?:issues|pull)/\d`;

type Rewrite = [pattern: RegExp, replacement: string];

/** Bots, commit messages and protocol 0.2 do not know about code spans, so these apply inside code too. */
const EVERYWHERE: Rewrite[] = [
  [new RegExp(String.raw`(?<![a-z\d])${BRACKETED}`, 'gi'), '($1)'],
  [/<!--(?=\s*agent-loop)/gi, '<! --'],
  [/(agent-loop:)(?=v\d)/gi, '$1 '],
  [/(gate)\s+on(?=[\s`*_]*[\da-f]{7})/gi, '$1 run at'],
  [/(Gate) on\b/g, '$1 run at'],
  // Only code writes the table of proof, and what stands around it.
  [/proof of(?=[\s`*_]*[\da-f]{7})/gi, 'claims about'],
  [/(?:run by code|code ran (?:this|the checks) on)/gi, 'said to be run'],
  [/(\|[ \t*_`]*)(?=(?:shown|kept|verdict|without the change)[ \t*_`]*(?:\||$))/gim, '$1claimed: '],
  [/(reply\s+with)([*_]*):/gi, '$1$2 –'],
  [/(before)\s+you\s+merge([*_]*):/gi, '$1 merging$2 –'],
  [
    new RegExp(
      String.raw`(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*_~\x60[(<\\]*(?:${ISSUE_REFERENCE}))`,
      'gi',
    ),
    '$1 issue',
  ],
  [new RegExp(`@(?=${WOKEN_BY.mention.join('|')})`, 'gi'), '＠'],
  [new RegExp(String.raw`^([ \t]*(?:${WOKEN_BY.word.join('|')}))[ \t]+(?=run\b|review\b)`, 'gim'), '$1: '],
  [new RegExp(String.raw`^([ \t]*)/(?=(?:${WOKEN_BY.slash.join('|')})\b)`, 'gim'), '$1／'],
];

/** In code, `roles[qa]` and `@scope/name` mean nothing to anyone, and have to stay as they are. */
const IN_PROSE: Rewrite[] = [
  [new RegExp(BRACKETED, 'gi'), '($1)'],
  [/(?<![a-z\d]|https?:\/\/\S{1,200})@(?=[a-z\d])/gi, '＠'],
];

/** Rewords, visibly, whatever a program or a person would take for the protocol or for a command. */
export function withoutForgeries(text: string): string {
  return rewrite(text, EVERYWHERE);
}

export function withoutProseForgeries(prose: string): string {
  return rewrite(prose, IN_PROSE);
}

function rewrite(text: string, rewrites: Rewrite[]): string {
  return rewrites.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
