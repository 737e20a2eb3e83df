import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { OutsideCallError, UsageError } from '@agent-loop/core/internal';
import { type BoardSource, StalePageError } from '../api.ts';
import { checkAccess, HttpRefusal, SAFE_HEADERS } from './access.ts';
import { type Content, pageFile } from './page-files.ts';
import { apiRoutes } from './routes.ts';

export interface BoardOptions {
  /** 0 takes a free one. */
  port: number;
  /** Further values of `Host`, for a tunnel. */
  allowedHosts: readonly string[];
}

export interface Board {
  /** With the access token. */
  url: string;
  close(): Promise<void>;
}

export async function serveBoard(source: BoardSource, options: BoardOptions): Promise<Board> {
  const token = randomBytes(24).toString('hex');
  const routes = apiRoutes(source);
  const server = createServer();
  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch(
    ({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(`the board cannot use port ${options.port} (${code}): choose another with --port`);
    },
  );
  const { port } = server.address() as AddressInfo;
  const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  const hosts = [...own, ...options.allowedHosts];

  async function answer(request: IncomingMessage): Promise<Content> {
    const url = new URL(`http://board${request.url?.startsWith('/') ? request.url : '/'}`);
    checkAccess(request, url, { token, hosts });
    const route = routes.get(`${request.method} ${url.pathname}`);
    if (route) return json(await route(Object.fromEntries(url.searchParams), request));
    const file = request.method === 'GET' ? await pageFile(url.pathname, token) : null;
    if (file === null) throw new HttpRefusal(404, 'there is nothing at this address');
    return file;
  }

  server.on('request', async (request, response) => {
    const { status, type, body } = await answer(request).then(
      (content) => ({ status: 200, ...content }),
      (error: Error) => ({ status: statusFor(error), ...json({ error: error.message }) }),
    );
    request.resume();
    response.writeHead(status, { ...SAFE_HEADERS, 'content-type': type }).end(body);
  });

  return {
    url: `http://127.0.0.1:${port}/?token=${token}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function json(value: unknown): Content {
  return { type: 'application/json', body: JSON.stringify(value) };
}

function statusFor(error: Error): number {
  if (error instanceof HttpRefusal) return error.status;
  if (error instanceof StalePageError) return 409;
  if (error instanceof UsageError) return 422;
  if (error instanceof OutsideCallError) return error.failure === 'refused' ? 422 : 502;
  return 500;
}
