import type { Role } from '../../model/roles.ts';

/** A comment's role and what follows the prefix. */
export interface Prefixed {
  role: Role;
  text: string;
}

// A `(` straight after the bracket makes it a Markdown link, which is the operator's.
const PREFIX = /^[*_]{0,3}\[[*_]{0,3}(executor|reviewer|qa)[*_]{0,3}\](?!\()(?:[*_]{1,3}(?![^\s:]))?:?/i;

/**
 * Says whose comment this is. A prefix in bold, in any letter case or after spaces counts; a quoted or
 * fenced one does not. Null means the operator's.
 */
export function parsePrefix(body: string): Prefixed | null {
  const start = body.trimStart();
  const [prefix, role] = PREFIX.exec(start) ?? [];
  if (prefix === undefined || role === undefined) return null;
  return { role: role.toLowerCase() as Role, text: start.slice(prefix.length).trim() };
}
