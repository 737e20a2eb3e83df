import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, PUSHED, read, write } from '../../../runtime/test/project.ts';

const oidOf = (content: string) => createHash('sha256').update(content).digest('hex');

/** A stand-in for an LFS server: the batch API with basic transfers, behind a login. */
async function startServer() {
  const state = { objects: new Map<string, Buffer>(), isDown: false, url: '' };
  const login = `Basic ${btoa('operator:dummy')}`;
  const server = createServer(async (request, response) => {
    const name = request.url.split('/').at(-1);
    response.setHeader('content-type', 'application/vnd.git-lfs+json');
    if (state.isDown) return response.writeHead(503).end('{"message":"Internal Server Error"}');
    if (request.headers.authorization !== login) return response.writeHead(401).end('{}');
    if (request.method === 'PUT') state.objects.set(name, await buffer(request));
    if (request.method !== 'POST')
      return response.end(request.method === 'GET' ? state.objects.get(name) : '');
    if (name !== 'batch') return response.writeHead(404).end('{}');
    const { operation, objects } = await json(request);
    const actions = (oid: string) => ({
      [operation]: { href: `${state.url}/${oid}`, header: { authorization: login } },
    });
    response.end(
      JSON.stringify({ objects: objects.map((each) => ({ ...each, actions: actions(each.oid) })) }),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}

async function lfsProject() {
  const server = await startServer();
  server.objects.set(oidOf('picture'), Buffer.from('picture'));
  const project = createProject({
    '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
    '.lfsconfig': `[lfs]\nurl = ${server.url}\n`,
    'old.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${oidOf('picture')}\nsize 7\n`,
  });
  const helper = `git config credential.helper '!f() { echo username=operator; echo password=dummy; }; f'`;
  const install = () => project.sh(project.root, `git lfs install; ${helper}`);
  return { ...project, server, install };
}

test("files are checked out whole, and new ones are sent to the default branch's server before the push", async () => {
  const { server, install, sh, open, onOrigin } = await lfsProject();
  const elsewhere = await startServer();
  install();
  const { prepare, ship } = await open();
  const { workdir } = await prepare();
  expect(read(workdir, 'old.bin')).toBe('picture');

  write(workdir, { 'new.bin': 'drawing', '.lfsconfig': `[lfs]\nurl = ${elsewhere.url}\n` });
  sh(workdir, 'dd if=/dev/null of=large.bin bs=1048576 seek=51');
  expect(await ship(workdir)).toEqual(PUSHED);
  expect(onOrigin('diff --name-only main topic')).toBe('.lfsconfig\nlarge.bin\nnew.bin');
  expect(onOrigin('show topic:new.bin')).toContain(`oid sha256:${oidOf('drawing')}`);
  expect([String(server.objects.get(oidOf('drawing'))), elsewhere.objects.size]).toEqual(['drawing', 0]);

  const review = await prepare({ name: 'review-1', leftovers: 'discard' });
  expect(read(review.workdir, 'new.bin')).toBe('drawing');
  expect(statSync(join(review.workdir, 'large.bin')).size).toBe(51 * 1024 * 1024);
});

test('while its server is down, no pointer is pushed, and the push is worth another try', async () => {
  const { server, install, open, onOrigin } = await lfsProject();
  install();
  const { prepare, ship } = await open();
  const { workdir } = await prepare();
  write(workdir, { 'new.bin': 'drawing' });
  server.isDown = true;
  await expect(ship(workdir)).rejects.toMatchObject({ failure: 'transient' });
  expect(onOrigin('branch --list topic')).toBe('');
  server.isDown = false;
  expect(await ship(workdir)).toEqual(PUSHED);
});

test('a user who has not set Git LFS up is told', async () => {
  const { open, warnings } = await lfsProject();
  await (await open()).prepare();
  expect(warnings).toEqual([expect.stringContaining('`git lfs install`')]);
});
