import type { Attachment } from '@agent-loop/core/internal';
import { fetchAttachment } from '@agent-loop/rest';
import { webUrlOf } from '../host.ts';
import { PUBLIC_API } from '../remote.ts';

/** Where the site keeps them now, and where it once did. */
const ON_SITE =
  /^\/(?:user-attachments\/(?:assets\/[\w-]+|files\/\d+\/[^/]+)|[\w.-]+\/[\w.-]+\/(?:assets\/\d+\/[\w-]+|files\/\d+\/[^/]+))$/;
const PUBLIC_IMAGES = [
  'https://user-images.githubusercontent.com',
  'https://private-user-images.githubusercontent.com',
];

export async function readAttachment(
  { apiUrl, token }: { apiUrl: string; token: string },
  address: string,
  maxBytes: number,
): Promise<Attachment | null> {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url === null || url.username !== '' || url.password !== '') return null;
  const isOnSite = url.origin === webUrlOf(apiUrl).origin && ON_SITE.test(url.pathname);
  if (!isOnSite && !(apiUrl === PUBLIC_API && PUBLIC_IMAGES.includes(url.origin))) return null;
  return fetchAttachment('GitHub', url.href, isOnSite ? token : null, maxBytes);
}
