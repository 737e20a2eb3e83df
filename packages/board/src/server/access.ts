import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface AccessRules {
  token: string;
  /** Values of `Host`, in lower case. */
  hosts: readonly string[];
}

/** Nothing loads from elsewhere, and no text can become a script, a style, a frame or a remote image. */
export const SAFE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Any web page can send a request to loopback, and any program of another user can. */
export function checkAccess({ headers }: IncomingMessage, url: URL, rules: AccessRules): void {
  const isOurs = (host: string): boolean => rules.hosts.includes(host.toLowerCase());
  if (!isOurs(headers.host ?? ''))
    throw new HttpRefusal(403, 'this host name is not allowed: start the board with --allow-host NAME');
  if (headers.origin !== undefined && !isOurs(headers.origin.replace(/^https?:\/\//, '')))
    throw new HttpRefusal(403, 'requests from another site are refused');
  // A browser cannot add a header when it loads the page and its files.
  const given = url.pathname.startsWith('/api/')
    ? /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
    : url.searchParams.get('token');
  if (!timingSafeEqual(digestOf(given ?? ''), digestOf(rules.token)))
    throw new HttpRefusal(401, 'the access token is wrong: open the address that `agent-loop board` printed');
}

function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
