import type { Notification } from '@agent-loop/core/internal';

const REQUEST_TIMEOUT_MS = 10_000;

export interface Failure {
  /** Shown to the user, so it never holds an address: the address is the secret. */
  problem: string;
  isFinal: boolean;
  retryAfterMs?: number;
}

export interface Channel {
  name: string;
  /** Null when it was sent. */
  send(notification: Notification): Promise<Failure | null>;
}

/** The text and then the link, cut so that the link survives. No service counts more than UTF-8 bytes. */
export function plainText({ text, url }: Notification, maxBytes: number): string {
  const link = url === null ? '' : `\n${url}`;
  if (Buffer.byteLength(text + link) <= maxBytes) return text + link;
  const room = Math.max(0, maxBytes - Buffer.byteLength(`…${link}`));
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(room));
  return `${text.slice(0, read)}…${link}`;
}

export async function post(url: string, contentType: string, body: string): Promise<Failure | null> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': contentType },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (response.ok) return null;
    const { status } = response;
    return {
      problem: `HTTP ${status}`,
      isFinal: status < 500 && status !== 429 && status !== 408,
      retryAfterMs: Number(response.headers.get('retry-after')) * 1000 || undefined,
    };
  } catch {
    return { problem: 'no answer', isFinal: false };
  }
}
