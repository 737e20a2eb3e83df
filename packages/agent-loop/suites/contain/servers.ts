import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A server on loopback, or on a unix socket, that ends with the test. Resolves to its port. */
export async function serve(answer: (path: string) => string | Buffer, socketPath?: string): Promise<number> {
  const server = createServer((request, response) => response.end(answer(request.url ?? '')));
  onTestFinished(() => void server.close());
  await once(server.listen(socketPath ? { path: socketPath } : { host: '127.0.0.1', port: 0 }), 'listening');
  return (server.address() as AddressInfo).port;
}
