import { UsageError } from '@agent-loop/core/internal';
import { checkedAddress, checkedToken, type Environment, parseRemote } from '@agent-loop/rest';

export const API_PATH = '/api/v1';
export const SCOPES = ['write:repository', 'write:issue', 'read:user'];

const GITHUB_TOKEN_PREFIX = /^(?:gh[pousr]_|github_pat_)/;

/** The API's address, from `GITEA_URL` or else from the remote. Null when neither names a server. */
export function giteaUrlFor(env: Environment, remoteUrl: string | null): string | null {
  const named = env.GITEA_URL?.trim();
  const site = named ? checkedAddress(named, 'GITEA_URL', 'https://HOST') : siteOf(remoteUrl?.trim() ?? '');
  return site && site.replace(/\/api\/v1$/i, '') + API_PATH;
}

function siteOf(remoteUrl: string): string | null {
  const remote = parseRemote(remoteUrl);
  if (remote === null) return null;
  if (/^https?:\/\//i.test(remoteUrl)) {
    const { origin, pathname } = new URL(remoteUrl);
    return [origin, ...pathname.split('/').filter(Boolean).slice(0, -2)].join('/');
  }
  // An SSH remote shows neither the web port nor a sub-path, and a name without a dot is an alias.
  return remote.host.includes('.') ? `https://${remote.host}` : null;
}

export function findGiteaToken(env: Environment): string {
  const token = env.GITEA_TOKEN?.trim();
  const fix = `set GITEA_TOKEN to one from Settings > Applications with ${SCOPES.join(', ')}`;
  if (!token) throw new UsageError(`no Gitea token: ${fix}`);
  if (GITHUB_TOKEN_PREFIX.test(token)) throw new UsageError(`GITEA_TOKEN holds a GitHub token: ${fix}`);
  return checkedToken(token, 'GITEA_TOKEN');
}
