import { checkedAddress, type Environment, type Remote } from '@agent-loop/rest';

export const PUBLIC_API = 'https://api.github.com';

/** `GITHUB_API_URL`, else the API of the remote's host, else github.com's. */
export function apiUrlFor(env: Environment, remote: Remote | null): string {
  const named = env.GITHUB_API_URL?.trim();
  if (named) return checkedAddress(named, 'GITHUB_API_URL', 'https://HOST/api/v3');
  if (remote === null || isPublicHost(remote.host)) return PUBLIC_API;
  if (remote.host.endsWith('.ghe.com')) return `https://api.${remote.host}`;
  return `https://${remote.host}/api/v3`;
}

/** `github.com-work` and `work` are aliases from an SSH config, which name no server of their own. */
function isPublicHost(host: string): boolean {
  return /^(?:[\w-]+\.)?github\.com(?:[-_][\w-]+)?$/.test(host) || !/[.:]/.test(host);
}
