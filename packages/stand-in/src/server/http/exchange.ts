export type Json = Record<string, unknown>;

export interface LoggedRequest {
  method: string;
  /** Without the query, and still percent-encoded. */
  path: string;
  /** The path and the query. */
  url: string;
  headers: Record<string, string | string[] | undefined>;
  /** Parsed JSON, or undefined. */
  body: unknown;
  /** Null without a valid token. */
  login: string | null;
  /** When it arrived, by the stand-in's clock. */
  at: number;
  /** 0 until it is answered, and for a dropped connection. */
  status: number;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  text: string;
  /** Sent in place of `text`. */
  bytes?: Uint8Array;
}

export function jsonReply(body: unknown, status = 200, headers: Record<string, string> = {}): Reply {
  return {
    status,
    headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
    text: JSON.stringify(body),
  };
}

export function textReply(text: string): Reply {
  return { status: 200, headers: { 'content-type': 'text/plain; charset=utf-8' }, text };
}

export function emptyReply(status = 204, headers: Record<string, string> = {}): Reply {
  return { status, headers, text: '' };
}

export function errorReply(status: number, message: string, errors?: Json[]): Reply {
  const body = { message, errors, documentation_url: 'https://docs.github.com/rest', status: String(status) };
  return jsonReply(body, status);
}
