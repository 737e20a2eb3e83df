import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, isIPv6, type Socket } from 'node:net';
import type { Environment } from '../processes/run-process.ts';
import { type Endpoint, isInnerAddress, LOCALHOST } from './hosts.ts';

/** Connects from outside the sandbox, through the user's own proxy where there is one. Null when refused. */
export async function dial(
  endpoint: Endpoint,
  permission: 'named' | 'domain',
  env: Environment,
): Promise<Socket | null> {
  const upstream = upstreamFor(endpoint, env);
  if (upstream !== null) return tunnel(upstream, endpoint);
  // Anybody may own a name in a listed domain, and point it at this machine or its network.
  const host = permission === 'domain' ? (await lookup(endpoint.host)).address : endpoint.host;
  if (permission === 'domain' && isInnerAddress(host)) return null;
  const socket = connect({ host, port: endpoint.port, allowHalfOpen: true, autoSelectFamily: true });
  await once(socket, 'connect');
  return socket;
}

function upstreamFor({ host, port }: Endpoint, env: Environment): URL | null {
  const address = port === 80 ? env.http_proxy || env.HTTP_PROXY : env.https_proxy || env.HTTPS_PROXY;
  const exceptions = (env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  const isExcepted = exceptions.some(
    (name) => name === '*' || `.${host}`.endsWith(name.replace(/^\*?\.?/, '.')),
  );
  if (!address || isExcepted || host === LOCALHOST) return null;
  return new URL(address.includes('://') ? address : `http://${address}`);
}

async function tunnel(proxy: URL, { host, port }: Endpoint): Promise<Socket> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: path, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const send = proxy.protocol === 'https:' ? httpsRequest : httpRequest;
  const request = send(proxy.origin, { method: 'CONNECT', path, headers, agent: false }).end();
  const [answer, socket, head] = (await once(request, 'connect')) as [IncomingMessage, Socket, Buffer];
  socket.unshift(head);
  if (answer.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`your proxy answered ${answer.statusCode}`);
}
