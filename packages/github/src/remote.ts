import { UsageError } from '@agent-loop/core/internal';

export interface Remote {
  /** In lower case. It has a port only where the remote is a web address with one. */
  host: string;
  /** `owner/repo`. */
  repo: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export const PUBLIC_API = 'https://api.github.com';
const NETWORK_SCHEMES = ['https:', 'http:', 'ssh:', 'git:', 'git+ssh:', 'ssh+git:', 'git+https:'];
/** `user@host:path`. A single letter before the colon is a Windows drive. */
const SCP_FORM = /^(?:[^@/]+@)?([^@/:]{2,}):(?!\/\/)(.+)$/;

export function isRepoName(text: string): boolean {
  return /^[\w.-]+\/[\w.-]+$/.test(text) && !text.split('/').some((part) => /^\.\.?$/.test(part));
}

/** Null for a remote that names no repository on a host, such as a folder. */
export function parseRemote(remoteUrl: string): Remote | null {
  const address = remoteUrl.trim().replace(SCP_FORM, 'ssh://$1/$2');
  if (!URL.canParse(address)) return null;
  const url = new URL(address);
  if (!NETWORK_SCHEMES.includes(url.protocol)) return null;
  const lastParts = url.pathname.split('/').filter(Boolean).slice(-2);
  const repo = lastParts.join('/').replace(/\.git$/i, '');
  const host = /https?:$/.test(url.protocol) ? url.host : url.hostname;
  return isRepoName(repo) ? { host: host.toLowerCase(), repo } : null;
}

/** `GITHUB_API_URL`, else the API of the remote's host, else github.com's. */
export function apiUrlFor(env: Environment, remote: Remote | null): string {
  const named = env.GITHUB_API_URL?.trim();
  if (named) return checkedApiUrl(named);
  if (remote === null || isPublicHost(remote.host)) return PUBLIC_API;
  if (remote.host.endsWith('.ghe.com')) return `https://api.${remote.host}`;
  return `https://${remote.host}/api/v3`;
}

/** `github.com-work` and `work` are aliases from an SSH config, which name no server of their own. */
function isPublicHost(host: string): boolean {
  return /^(?:[\w-]+\.)?github\.com(?:[-_][\w-]+)?$/.test(host) || !/[.:]/.test(host);
}

function checkedApiUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url === null || !/^https?:$/.test(url.protocol) || url.username !== '' || url.password !== '') {
    throw new UsageError('GITHUB_API_URL is not a plain web address: write it like https://HOST/api/v3');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function isLoopback(address: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}
