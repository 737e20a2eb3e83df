import { tmpdir } from 'node:os';
import { type Environment, runProcess } from '../processes/run-process.ts';
import { withoutCredentials } from '../processes/without-credentials.ts';

const TIMEOUT_MS = 120_000;

/** Empty when second-read passes the text, or is not on PATH. What it prints may quote the text, so is dropped. */
export async function askSecondRead(text: string, env: Environment, signal?: AbortSignal): Promise<string[]> {
  const result = await runProcess({
    command: 'second-read',
    args: ['check', '--kind', 'commit'],
    cwd: tmpdir(),
    env: withoutCredentials(env),
    stdin: text,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  if (result.ending === 'missing' || result.exitCode === 0) return [];
  if (result.exitCode === 1) {
    return [
      'second-read found a private detail, such as a path, an account, an email address or talk of money',
    ];
  }
  return [
    `second-read could not check it (${result.exitCode === null ? result.ending : `exit ${result.exitCode}`})`,
  ];
}
