import type { HereDocBody, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash';
import { PIPE, UNKNOWN } from './invocation.ts';

/** What expanding a word needs from the shell around it. */
export interface Expander {
  variable(name: string): string | undefined;
  /** `$@`, or null when it is not known. */
  parameters: string[] | null;
  /** Walks a substitution and gives what it would print. */
  outputOf(script: ParsedScript | undefined): string;
  /** Walks a node whose value is not worked out, since it may still run commands. */
  visitInside(node: SyntaxNode): void;
}

/** Marks where the shell would split a word. */
const BREAK = '\uffff';
const BRACE_LIST = /^\{[^{}$`'"]*\}$/;
const MAX_BRACE_WORDS = 64;

/** The arguments that a word becomes. */
export function expandWord(word: Word, shell: Expander): string[] {
  if (!word.parts) return [withHome(word, word.value, shell)];
  let spellings = [''];
  for (const part of word.parts) {
    const choices = choicesOf(part, shell);
    const endings = choices.length * spellings.length > MAX_BRACE_WORDS ? [UNKNOWN] : choices;
    spellings = spellings.flatMap((start) => endings.map((ending) => start + ending));
  }
  const mayBeEmpty = word.parts.some((part) => part.type.endsWith('Quoted')) && !word.text.includes('@');
  return spellings
    .flatMap((spelling) => withHome(word, spelling, shell).split(BREAK))
    .filter((field) => field !== '' || mayBeEmpty);
}

/** A word that is not split: an assignment's value, a redirection's target, a here-document. */
export function expandText(word: Word | HereDocBody, shell: Expander): string {
  const plain = word.type === 'Word' ? word.value : word.text;
  const text = word.parts ? joinParts(word.parts, shell).replaceAll(BREAK, ' ') : plain;
  return word.type === 'Word' ? withHome(word, text, shell) : text;
}

function withHome(word: Word, text: string, shell: Expander): string {
  const isHome = word.text === '~' || word.text.startsWith('~/');
  return isHome ? (shell.variable('HOME') ?? UNKNOWN) + text.slice(1) : text;
}

function choicesOf(part: WordPart, shell: Expander): string[] {
  if (part.type === 'BraceExpansion' && BRACE_LIST.test(part.text)) return part.text.slice(1, -1).split(',');
  const text = textOf(part, shell);
  return [part.type.endsWith('Expansion') ? text.replace(/\s+/g, BREAK) : text];
}

function joinParts(parts: readonly WordPart[], shell: Expander): string {
  return parts.map((part) => textOf(part, shell)).join('');
}

function textOf(part: WordPart, shell: Expander): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return joinParts(part.parts, shell);
    case 'SimpleExpansion':
      return parameterValue(part.text.slice(1), shell);
    case 'ParameterExpansion':
      return bracedValue(part, shell);
    case 'CommandExpansion':
      return shell.outputOf(part.script).trimEnd();
    case 'ProcessSubstitution':
      return PIPE + shell.outputOf(part.script);
    default:
      shell.visitInside(part);
      return part.type === 'Glob' ? part.text : UNKNOWN;
  }
}

function bracedValue(part: ParameterExpansionPart, shell: Expander): string {
  shell.visitInside(part);
  const isWhole = part.index === undefined || part.index.text === '@' || part.index.text === '*';
  if (part.prefix || part.operation || !isWhole) return UNKNOWN;
  const value = parameterValue(part.parameter, shell);
  return part.index ? value.replace(/\s+/g, BREAK) : value;
}

function parameterValue(name: string, shell: Expander): string {
  if (name === '@' || name === '*') return shell.parameters?.join(name === '@' ? BREAK : ' ') ?? UNKNOWN;
  if (/^[1-9]$/.test(name)) return shell.parameters ? (shell.parameters[Number(name) - 1] ?? '') : UNKNOWN;
  return shell.variable(name) ?? UNKNOWN;
}
