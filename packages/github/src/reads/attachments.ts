import { type Attachment, OutsideCallError } from '@agent-loop/core/internal';
import { fetchWithin, mayClear } from '@agent-loop/rest';
import { webUrlOf } from '../host.ts';
import { PUBLIC_API } from '../remote.ts';

const DEADLINE_MS = 60_000;
/** Where the site keeps them now, and where it once did. */
const ON_SITE =
  /^\/(?:user-attachments\/(?:assets\/[\w-]+|files\/\d+\/[^/]+)|[\w.-]+\/[\w.-]+\/(?:assets\/\d+\/[\w-]+|files\/\d+\/[^/]+))$/;
const PUBLIC_IMAGES = [
  'https://user-images.githubusercontent.com',
  'https://private-user-images.githubusercontent.com',
];

/** The site redirects to its storage, which gets no token. */
export async function readAttachment(
  { apiUrl, token }: { apiUrl: string; token: string },
  address: string,
  maxBytes: number,
): Promise<Attachment | null> {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url === null || url.username !== '' || url.password !== '') return null;
  const isOnSite = url.origin === webUrlOf(apiUrl).origin && ON_SITE.test(url.pathname);
  if (!isOnSite && !(apiUrl === PUBLIC_API && PUBLIC_IMAGES.includes(url.origin))) return null;

  const headers = { 'user-agent': 'agent-loop', ...(isOnSite && { authorization: `token ${token}` }) };
  const unavailable = (why: string): never => {
    throw new OutsideCallError(`GitHub did not deliver an attachment (${why}): try again later`, 'transient');
  };
  const reply = await fetchWithin(DEADLINE_MS)(url.href, { method: 'GET', headers, maxBytes }).catch(
    (error: Error) => unavailable(error.message),
  );
  if (mayClear(reply.status)) unavailable(String(reply.status));
  const mediaType = (reply.headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
  // A token that the site does not take gets its sign-in page.
  return reply.status === 200 && mediaType !== 'text/html' ? { bytes: reply.body, mediaType } : null;
}
