// What a job reaches besides the API: git over HTTP behind a login, and a registry with a stand-in for Claude Code.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../test/support/files.ts';
import type { World } from '../../test/support/world.ts';

/** The workflow's own token, which may only read. */
export const JOB_TOKEN = 'the-token-of-the-job';

export interface Site {
  url: string;
  /** It is also the job's proxy, and refuses every other host that is asked for. */
  refused: string[];
}

export function pack(folder: string, world: World): string {
  const args = ['pack', '--silent', '--ignore-scripts', '--pack-destination', world.dir];
  return execFileSync('npm', args, { cwd: folder, env: world.env, encoding: 'utf8' }).trim();
}

/** `agent` is the command that the stand-in for Claude Code runs. */
export async function openSite(world: World, agent: string): Promise<Site> {
  const manifest = { name: '@anthropic-ai/claude-code', version: '2.1.0', bin: { claude: 'claude' } };
  const claude = `#!/bin/sh\n[ "$1" = -p ] || exec echo 2.1.0\n${agent} && echo '{"type":"result"}'\n`;
  writeFiles(join(world.root, 'claude'), { 'package.json': JSON.stringify(manifest), claude });
  const tarball = readFileSync(join(world.dir, pack(join(world.root, 'claude'), world)));

  async function serveGit(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname, search } = new URL(request.url, site.url);
    const token = atob(request.headers.authorization?.split(' ')[1] ?? '').split(':')[1];
    const mayRead = token === JOB_TOKEN && !request.url.includes('receive-pack');
    if (!mayRead && token !== world.standIn.tokenOf())
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const env = {
      PATH: world.env.PATH,
      GIT_PROJECT_ROOT: world.repo.remote,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'operator',
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname.replace(`/${world.repo.name}`, ''),
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin);
    const output = Buffer.concat(await backend.stdout.toArray());
    const end = output.indexOf('\r\n\r\n');
    const headers = output
      .toString('utf8', 0, end)
      .split('\r\n')
      .flatMap((line) => line.split(': '));
    return response.writeHead(200, headers).end(output.subarray(end + 4));
  }

  const server = createServer((request, response) => {
    if (request.url.startsWith(`/${world.repo.name}/`)) return serveGit(request, response);
    if (request.url === '/claude.tgz') return response.end(tarball);
    if (decodeURIComponent(request.url) !== `/${manifest.name}`) return response.writeHead(404).end();
    const versions = { [manifest.version]: { ...manifest, dist: { tarball: `${site.url}/claude.tgz` } } };
    return response.end(
      JSON.stringify({ name: manifest.name, 'dist-tags': { latest: manifest.version }, versions }),
    );
  });
  server.on('connect', (request, socket) => {
    site.refused.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const site: Site = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, refused: [] };
  return site;
}
