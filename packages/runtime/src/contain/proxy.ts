// The one way out of the sandbox. Each launch has its own, so a refusal is known to be that launch's.
import { once } from 'node:events';
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, ListenOptions, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Environment } from '../processes/run-process.ts';
import { dial } from './dial.ts';
import { describeEndpoint, type HostRule, parseHost, permissionFor } from './hosts.ts';

export interface EgressProxy {
  /** Null on a unix socket. */
  port: number | null;
  /** What was wanted and not allowed, as `contain-hosts` would list it. */
  refused: Set<string>;
  close(): void;
}

interface Denial {
  status: number;
  text: string;
}

const MAX_REFUSALS = 20;

export async function startProxy(
  address: ListenOptions,
  rules: readonly HostRule[],
  env: Environment,
): Promise<EgressProxy> {
  const refused = new Set<string>();
  const sockets = new Set<Duplex>();
  const track = (socket: Duplex): void => {
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
    if (!server.listening) socket.destroy();
  };

  async function open(target: string): Promise<Socket | Denial> {
    const { host, port } = parseHost(target) ?? {};
    if (!host || !port || host.includes('*')) return { status: 400, text: 'That is no host and port.\n' };
    const name = describeEndpoint({ host, port });
    const permission = permissionFor(rules, { host, port });
    try {
      const socket = permission && (await dial({ host, port }, permission, env));
      if (socket) track(socket);
      if (socket) return socket;
    } catch (error) {
      return { status: 502, text: `agent-loop could not reach ${name}: ${(error as Error).message}\n` };
    }
    if (refused.size < MAX_REFUSALS) refused.add(name);
    return {
      status: 403,
      text: `agent-loop's sandbox does not allow ${name}; \`contain-hosts: ${name}\` would.\n`,
    };
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.canParse(request.url ?? '') ? new URL(request.url ?? '') : null;
    const socket = await open(url?.protocol === 'http:' ? url.origin : '');
    if ('status' in socket) return void response.writeHead(socket.status).end(socket.text);
    const own = Object.entries(request.headers).filter(([name]) => !name.startsWith('proxy-'));
    const headers = { ...Object.fromEntries(own), host: url?.host, connection: 'close' };
    const path = `${url?.pathname}${url?.search}`;
    const onward = httpRequest({ createConnection: () => socket, method: request.method, path, headers });
    onward.on('error', () => response.destroy());
    response.on('close', () => socket.destroy());
    const [answer] = (await once(request.pipe(onward), 'response')) as [IncomingMessage];
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
  }

  async function connectThrough(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const socket = await open(request.url ?? '');
    if ('status' in socket)
      return void client.end(`HTTP/1.1 ${socket.status} Not Connected\r\n\r\n${socket.text}`);
    client.write('HTTP/1.1 200 Connected\r\n\r\n');
    socket.write(head);
    client.on('close', () => socket.end()).pipe(socket);
    socket.on('error', () => client.destroy()).pipe(client);
  }

  // A model may think for longer than the server's usual patience. Nothing that a client sends may end us.
  const server = createServer({ requestTimeout: 0 })
    .on('connection', track)
    .on('request', (request, response) => void forward(request, response).catch(() => response.destroy()))
    .on(
      'connect',
      (request, client, head) => void connectThrough(request, client, head).catch(() => client.destroy()),
    );
  await once(server.listen(address), 'listening');
  return {
    port: address.path ? null : (server.address() as AddressInfo).port,
    refused,
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
