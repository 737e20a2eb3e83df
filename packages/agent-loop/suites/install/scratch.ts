import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { ROOT } from '../../test/architecture/sources.ts';

/** A folder outside the checkout that goes when the file's tests end. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-install-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Resolves to stdout. A failure has all of the output in its message. */
export async function run(
  cwd: string,
  [program = '', ...args]: string[],
  env = process.env,
): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 64 * 1024 * 1024 })).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`);
  }
}

export function tool(name: string): string {
  return join(ROOT, 'node_modules/.bin', name);
}

/** A new repository with the checkout's files as they are now, and nothing installed or built. */
export async function copyRepository(target: string): Promise<void> {
  const listed = await run(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const path of listed.split('\0').filter((file) => file !== '' && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, path), join(target, path));
  }
  const identity = ['-c', 'user.name=operator', '-c', 'user.email=operator@example.invalid'];
  await run(target, ['git', 'init', '--quiet', '--initial-branch=main']);
  await run(target, ['git', 'add', '--all']);
  await run(target, ['git', ...identity, 'commit', '--quiet', '--message=Copy']);
}
