import { type Attachment, OutsideCallError } from '@agent-loop/core/internal';
import { fetchWithin } from './http-fetch.ts';
import { mayClear } from './reply.ts';

const DEADLINE_MS = 60_000;

/** Null for one that is gone or larger. A site may redirect to its storage, which gets no token. */
export async function fetchAttachment(
  forge: string,
  url: string,
  token: string | null,
  maxBytes: number,
): Promise<Attachment | null> {
  const headers = { 'user-agent': 'agent-loop', ...(token !== null && { authorization: `token ${token}` }) };
  const unavailable = (why: string): never => {
    throw new OutsideCallError(
      `${forge} did not deliver an attachment (${why}): try again later`,
      'transient',
    );
  };
  const reply = await fetchWithin(DEADLINE_MS)(url, { method: 'GET', headers, maxBytes }).catch(
    (error: Error) => unavailable(error.message),
  );
  if (mayClear(reply.status)) unavailable(String(reply.status));
  const mediaType = (reply.headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
  // A token that the site does not take gets its sign-in page.
  return reply.status === 200 && mediaType !== 'text/html' ? { bytes: reply.body, mediaType } : null;
}
