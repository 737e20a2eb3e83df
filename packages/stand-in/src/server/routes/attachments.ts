import { emptyReply, errorReply, type Reply } from '../http/exchange.ts';
import type { RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';

export const ATTACHMENTS = '/user-attachments/assets/';
/** Stands in for the storage host that the site redirects to. It takes no token. */
const STORAGE = '/attachment-storage/';

/** Null for any other path. */
export function attachmentReply(repos: RepoState[], path: string, user: User | undefined): Reply | null {
  const prefix = [ATTACHMENTS, STORAGE].find((candidate) => path.startsWith(candidate));
  if (prefix === undefined) return null;
  const id = path.slice(prefix.length);
  const repo = repos.find(({ attachments }) => attachments.has(id));
  const file = repo?.attachments.get(id);
  if (repo === undefined || file === undefined) return errorReply(404, 'Not Found');
  if (prefix === STORAGE)
    return { ...emptyReply(200, { 'content-type': file.mediaType }), bytes: file.bytes };
  if (repo.settings.isPrivate && (user?.role ?? 'none') === 'none') return errorReply(404, 'Not Found');
  return emptyReply(302, { location: repo.host.url + STORAGE + id });
}
