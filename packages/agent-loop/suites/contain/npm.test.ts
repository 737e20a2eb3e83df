import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxOf } from '../../../runtime/src/contain/sandbox.ts';
import { createProject, PUSHED, temporaryFolder, timeoutMs, write } from '../../../runtime/test/project.ts';
import { serve } from './servers.ts';

test('a real npm ci and npm test work inside, with a registry on loopback', async () => {
  const packed = temporaryFolder();
  const requests: string[] = [];
  const port = await serve((path) => {
    requests.push(path);
    return readFileSync(join(packed, 'greet.tgz'));
  });
  const registry = `http://127.0.0.1:${port}/`;
  const { root, userHome, env, sh, open, operatorPushes, onOrigin } = createProject();
  write(packed, {
    'package/package.json': '{"name":"greet","version":"1.0.0"}',
    'package/index.js': 'module.exports = "Hello";',
  });
  sh(packed, 'tar czf greet.tgz package');
  const integrity = `sha512-${createHash('sha512')
    .update(readFileSync(join(packed, 'greet.tgz')))
    .digest('base64')}`;
  const manifest = { name: 'app', scripts: { test: 'node --test' }, dependencies: { greet: '1.0.0' } };
  const greet = { version: '1.0.0', resolved: `${registry}greet/-/greet-1.0.0.tgz`, integrity };
  operatorPushes('main', {
    '.npmrc': `registry=${registry}\naudit=false\nfund=false\nupdate-notifier=false\n`,
    'package.json': JSON.stringify(manifest),
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: { '': manifest, 'node_modules/greet': greet },
    }),
    'greet.test.js': `require('node:test')('greets', () => require('node:assert').equal(require('greet'), 'Hello'));`,
  });
  const config = { contain: true, containHosts: [registry] };
  const home = join(userHome, '.agent-loop');
  const sandbox = sandboxOf({ config, home, checkout: { root }, env, reporter: { report() {} } });
  const { workspace, prepare, ship } = await open({ sandbox });

  for (const name of ['review-1', 'issue-1']) {
    const { workdir } = await prepare({ name });
    expect(await workspace.install({ workdir, command: 'npm ci', timeoutMs })).toMatchObject({
      passed: true,
    });
  }
  // The second install found the package in the sandbox's own cache.
  expect(requests).toEqual(['/greet/-/greet-1.0.0.tgz']);
  const { workdir } = await prepare();
  const tested = await workspace.run({ workdir, command: 'npm test', isGate: true, timeoutMs });
  expect(tested).toMatchObject({ passed: true, output: expect.stringMatching(/pass 1/) });
  write(workdir, { 'a.txt': 'two' });
  expect(await ship(workdir)).toEqual(PUSHED);
  expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
});
