// A reverse proxy before the real server, as most installations have. Tests count requests and stage faults in it.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { server, signedIn } from './accounts.ts';
import type { StageClock } from './stage-clock.ts';

export interface Passing {
  method: string;
  /** Without the sub-path. */
  path: string;
  hasToken: boolean;
}

interface Answer {
  status: number;
  body: string | Buffer;
  headers?: IncomingMessage['headers'];
}

/** `forward` asks the real server. Null drops the connection. */
export type Interceptor = (passing: Passing, forward: () => Promise<Answer>) => Promise<Answer | null>;

export interface Front {
  /** With the sub-path. */
  url: string;
  requests: Passing[];
  /** Until the returned function is called. */
  intercept(interceptor: Interceptor): () => void;
  close(): void;
}

export function isWrite({ method, path }: Passing): boolean {
  return method !== 'GET' && !path.endsWith('/git-upload-pack');
}

export function refusing(paths: RegExp, status: number): Interceptor {
  return async ({ path }, forward) =>
    paths.test(path) ? { status, body: '{"message":"Staged"}' } : forward();
}

export interface FrontOptions {
  subPath?: string;
  clock?: StageClock;
  /** For speed, the proxy signs in as this user for reads of the repository. Writes still need the token. */
  readsAs?: string;
}

export async function openFront({ subPath = '', clock, readsAs }: FrontOptions = {}): Promise<Front> {
  const requests: Passing[] = [];
  const interceptors = new Set<Interceptor>();

  async function ask(
    { method, path, hasToken }: Passing,
    given: IncomingMessage['headers'],
    body: Buffer,
  ): Promise<Answer> {
    const { authorization: _, ...others } = given;
    const isRead = hasToken && method === 'GET' && path.startsWith('/api/v1/repos/');
    const headers = readsAs && isRead ? { ...others, ...signedIn(readsAs) } : given;
    const sent = request(server.url + (clock?.toServer(path) ?? path), { method, headers }).end(body);
    const [response] = await once(sent, 'response');
    const answer = {
      status: response.statusCode,
      headers: response.headers,
      body: Buffer.concat(await response.toArray()),
    };
    const isJson = response.headers['content-type']?.includes('json');
    return clock && isJson ? { ...answer, body: clock.fromServer(answer.body.toString()) } : answer;
  }

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = '', url = '', headers } = incoming;
    const passing = { method, path: url.slice(subPath.length), hasToken: 'authorization' in headers };
    const body = Buffer.concat(await incoming.toArray());
    requests.push(passing);
    let forward = async (): Promise<Answer> =>
      url.startsWith(`${subPath}/`)
        ? ask(passing, headers, body)
        : { status: 404, body: '<h1>Not found</h1>' };
    for (const interceptor of interceptors) forward = interceptor.bind(null, passing, forward);
    const answer = await forward();
    if (answer === null) return void outgoing.destroy();
    const { 'content-length': _length, 'transfer-encoding': _encoding, ...kept } = answer.headers ?? {};
    const date = new Date(clock?.now() ?? Date.now()).toUTCString();
    outgoing.writeHead(answer.status, { ...kept, date }).end(answer.body);
  }

  const proxy = createServer((incoming, outgoing) =>
    serve(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${subPath}`,
    requests,
    intercept(interceptor) {
      interceptors.add(interceptor);
      return () => void interceptors.delete(interceptor);
    },
    close: () => proxy.close().closeAllConnections(),
  };
}
