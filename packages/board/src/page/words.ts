import type { Total } from '@agent-loop/core/internal';

const MAX_REPLY_LENGTH = 80;

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? '' : '.');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function roleName(role: string): string {
  return role === 'qa' ? 'QA agent' : role;
}

export function span(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.round(ms / 1000))} s`;
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}

export function ago(time: string): string {
  const ms = Date.now() - Date.parse(time);
  return ms < 60_000 ? 'just now' : `${span(ms)} ago`;
}

export function dateAndTime(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}

/** In the most telling unit that the agents reported. */
export function cost({ turns, dollars, tokens, isEstimate }: Total): string {
  if (dollars > 0) return `${isEstimate ? '~' : ''}$${dollars.toFixed(2)}`;
  if (tokens > 0) return `${Intl.NumberFormat('en', { notation: 'compact' }).format(tokens)} tokens`;
  return counted(Number(turns.toFixed(1)), 'turn');
}

/** The titles of the findings in one post, or else its first line. */
export function findingTitles(text: string): string[] {
  const titles = [...text.matchAll(/^\d+\. (\*\*.+)$/gm)].map(([, title = '']) => title);
  return titles.length > 0 ? titles : text.split('\n', 1);
}

/** The choices in a question's "Reply with" line. None where it asks for free text. */
export function offeredReplies(replyWith: string): string[] {
  const quoted = [...replyWith.matchAll(/["“`]([^"”`]+)["”`]/g)].map(([, reply = '']) => reply);
  const listed = replyWith
    .replace(/\.$/, '')
    .split(/,? or | \/ /)
    .flatMap((part) => (/^\S+(?:, \S+)+$/.test(part) ? part.split(', ') : part));
  const replies = [...new Set(quoted.length > 1 ? quoted : listed)];
  return replies.length > 1 && replies.every((reply) => reply.length <= MAX_REPLY_LENGTH) ? replies : [];
}
