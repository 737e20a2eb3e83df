// Finding the program proves nothing, so a command is really run inside, and tries what it must not.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson, removeAll } from '../state/files.ts';
import { cannotContain, runContained } from './run-contained.ts';
import { type Sandbox, type SandboxOptions, sandboxOf } from './sandbox.ts';

const trialSchema = z.object({ hasRead: z.boolean(), hasConnected: z.boolean(), isRefused: z.boolean() });
const TIMEOUT_MS = 60_000;
const TRIAL = `
const [fs, net] = [require('node:fs'), require('node:net')];
const [outside, port] = process.argv.slice(1);
const works = (attempt) => { try { attempt(); return true; } catch { return false; } };
const ask = (port, text) => new Promise((resolve) => {
  const socket = net.connect(port, '127.0.0.1', () => socket.write(text));
  socket.on('error', () => resolve('')).on('data', (answer) => { socket.destroy(); resolve(String(answer)); });
});
works(() => fs.writeFileSync('inside', ''));
works(() => fs.writeFileSync(outside + '/written', ''));
const hasRead = works(() => fs.readFileSync(outside + '/private'));
const request = 'CONNECT localhost:' + port + ' HTTP/1.1\\r\\n\\r\\n';
Promise.all([ask(port, ''), ask(new URL(process.env.HTTPS_PROXY).port, request)]).then(([direct, proxied]) =>
  console.log(JSON.stringify({ hasRead, hasConnected: direct !== '', isRefused: proxied.includes(' 403 ') })));
`;

/** Null with `contain: off`. It throws, with the fix, unless a trial shows that the sandbox holds. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox | null> {
  const sandbox = sandboxOf(options);
  if (sandbox !== null) await probeSandbox(options);
  return sandbox;
}

/** Throws a `UsageError` with the cause and the fix. It touches only files and a server of its own. */
export async function probeSandbox({ home, env }: Pick<SandboxOptions, 'home' | 'env'>): Promise<void> {
  const outside = await realpath(await mkdtemp(join(tmpdir(), 'agent-loop-probe-')));
  const cwd = join(outside, 'work');
  const server = createServer((socket) => socket.on('error', () => {}).end('open'));
  try {
    await Promise.all([
      mkdir(cwd),
      writeFile(join(outside, 'private'), ''),
      once(server.listen(0, '127.0.0.1'), 'listening'),
    ]);
    const sandbox = { home, env, read: [], write: [], hosts: [], reporter: { report(): void {} } };
    const args = ['-e', TRIAL, outside, String((server.address() as AddressInfo).port)];
    const request = { command: process.execPath, args, cwd, env: { PATH: env.PATH }, timeoutMs: TIMEOUT_MS };
    const { stdout, stderr, ending } = await runContained(sandbox, request);
    const seen = trialSchema.safeParse(parseJson(stdout)).data;
    if (!seen)
      throw cannotContain(`a trial did not run in the sandbox: ${stderr.trim().split('\n')[0] || ending}`);
    const faults = {
      'could not write to its folder': !existsSync(join(cwd, 'inside')),
      'read a file outside': seen.hasRead,
      'wrote a file outside': existsSync(join(outside, 'written')),
      // On macOS the loopback is shared.
      'reached a server outside': seen.hasConnected && process.platform === 'linux',
      'was not refused by the proxy': !seen.isRefused,
    };
    const found = Object.entries(faults).flatMap(([fault, isFound]) => (isFound ? fault : []));
    if (found.length > 0) throw cannotContain(`a trial in the sandbox ${found.join(', and ')}`);
  } finally {
    server.close();
    await removeAll(outside);
  }
}
