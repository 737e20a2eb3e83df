// The exact text of protocol 0.2's signals.
import { terminalText } from '../../rules/text/characters.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import type { PollSignal } from './poll.ts';
import type { WatchSignal } from './watch-cursor.ts';

const POLL_ORDER: PollSignal['kind'][] = [
  'MERGED',
  'CLOSED',
  'NEW_COMMENT',
  'NEW_REVIEW_SUBMISSION',
  'NEW_INLINE_COMMENT',
  'CI_FAILING',
  'NO_LOCAL_CI',
  'MERGE_CONFLICT',
  'MERGE_READY',
];

/** Whatever some reader of our output takes for the end of a line. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python's splitlines breaks at these
const LINE_END = /\r\n|[\n\r\v\f\x1c-\x1e\u0085\u2028\u2029]/g;

export function formatNone(now: number): string {
  return `NONE ${new Date(now).toISOString()}`;
}

/** What `pr-poll` prints, without the last newline. No text of a comment can start a line. */
export function formatPollSignals(signals: readonly PollSignal[], now: number): string {
  if (signals.length === 0) return formatNone(now);
  return POLL_ORDER.flatMap((kind) => {
    const items = signals.filter((signal) => signal.kind === kind);
    return items.length === 0 ? [] : [kind, ...items.flatMap(blockOf)];
  }).join('\n');
}

/** What `pr-watch` and `pr-qa` print, without the last newline. */
export function formatWatchSignals(signals: readonly WatchSignal[], now: number): string {
  return signals.map(({ kind, number }) => `${kind}:${number}`).join(' ') || formatNone(now);
}

function blockOf(signal: PollSignal): string[] {
  if (signal.kind === 'CI_FAILING') {
    return ['---', `check: ${field(signal.name)}  state: ${field(signal.state)}`, `  ${field(signal.url)}`];
  }
  if (!('body' in signal)) return [];
  const heading = ['---', `author: ${field(signal.author)}`, `id: ${signal.id}`];
  const body = linesOf(visibleText(signal.body.replace(LINE_END, '\n')).trimEnd()).map((line) => `  ${line}`);
  if (signal.kind === 'NEW_REVIEW_SUBMISSION') {
    return [...heading, `state: ${signal.state}`, ...(signal.body.trim() === '' ? [] : body)];
  }
  if (signal.kind === 'NEW_COMMENT') return [...heading, ...body];
  return [...heading, `path: ${field(signal.path)}  line: ${signal.line ?? '?'}`, ...body];
}

/** Escapes go line by line, so that an unfinished one cannot swallow what follows it. */
function linesOf(text: string): string[] {
  return text.split(LINE_END).map(terminalText);
}

function field(text: string): string {
  return linesOf(text).join(' ');
}
