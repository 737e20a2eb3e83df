import { spawn } from 'node:child_process';
import type { Environment } from '../processes/run-process.ts';

/** Holds off idle sleep on macOS, and does nothing elsewhere. Returns the function that lets go. */
export function keepAwake(env: Environment = process.env, platform: string = process.platform): () => void {
  if (platform !== 'darwin') return () => {};
  // With -w it ends when we do, even after kill -9.
  const args = ['-i', '-w', String(process.pid)];
  const child = spawn('caffeinate', args, { env: { PATH: env.PATH }, stdio: 'ignore' });
  // Without it the machine may sleep, which the clock allows for.
  child.on('error', () => {}).unref();
  return () => void child.kill();
}
