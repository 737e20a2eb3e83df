import { UsageError } from '@agent-loop/core/internal';

export interface Remote {
  /** In lower case. It has a port only where the remote is a web address with one. */
  host: string;
  /** `owner/repo`. */
  repo: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;

const NETWORK_SCHEMES = ['https:', 'http:', 'ssh:', 'git:', 'git+ssh:', 'ssh+git:', 'git+https:'];
/** `user@host:path`. A single letter before the colon is a Windows drive. */
const SCP_FORM = /^(?:[^@/]+@)?([^@/:]{2,}):(?!\/\/)(.+)$/;

function isRepoName(text: string): boolean {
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

export function checkRepoName(text: string): void {
  if (isRepoName(text)) return;
  throw new UsageError(`${JSON.stringify(text)} is not a repository's name: write it as OWNER/REPO`);
}

/** The address that `variable` holds, without a slash at its end. */
export function checkedAddress(text: string, variable: string, example: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url === null || !/^https?:$/.test(url.protocol) || url.username !== '' || url.password !== '') {
    throw new UsageError(`${variable} is not a plain web address: write it like ${example}`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** The HTTP client would refuse such a token too, in a message that quotes it. */
export function checkedToken(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new UsageError(`${source} holds a space or a character that no token has: set it to the token alone`);
}

export function isLoopback(address: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}
