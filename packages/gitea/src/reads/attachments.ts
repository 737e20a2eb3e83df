import type { Attachment } from '@agent-loop/core/internal';
import { fetchAttachment } from '@agent-loop/rest';
import type { GiteaOptions } from '../http/api.ts';

/** Gitea's editor writes it without the site, and in some releases without the first slash. */
const ADDRESS = /^\/?(?:[\w.-]+\/[\w.-]+\/)?attachments\/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;

/** Of the routes to an attachment, only the one at the site's root takes a token. */
export async function readAttachment(
  { apiUrl, token }: GiteaOptions,
  address: string,
  maxBytes: number,
): Promise<Attachment | null> {
  const site = apiUrl.replace(/\/api\/v1$/, '');
  const id = ADDRESS.exec(address.startsWith(`${site}/`) ? address.slice(site.length) : address)?.[1];
  return id === undefined ? null : fetchAttachment('Gitea', `${site}/attachments/${id}`, token, maxBytes);
}
