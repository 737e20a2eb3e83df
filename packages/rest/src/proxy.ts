import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from './remote.ts';

const agents = new Map<string, Agent>();

/** By `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Undefined for a direct connection. */
export async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = getProxyForUrl(url.href);
  if (proxy === '') return undefined;
  // The address may hold a password, so it is not quoted.
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) {
    throw new Error('the proxy that the environment names is no http:// or https:// address');
  }
  // A proxy on another machine cannot reach this one's loopback.
  if (isLoopback(url.href) && !isLoopback(proxy)) return undefined;
  const key = `${url.protocol} ${proxy}`;
  if (!agents.has(key)) {
    const ProxyAgent =
      url.protocol === 'https:'
        ? (await import('https-proxy-agent')).HttpsProxyAgent
        : (await import('http-proxy-agent')).HttpProxyAgent;
    agents.set(key, new ProxyAgent(proxy, { keepAlive: true }));
  }
  return agents.get(key);
}
