import { spawn } from 'node:child_process';
import type { Environment } from './run-process.ts';

export interface DetachedSelf {
  hasEnded(): boolean;
  /** Null while it runs, and when a signal ended it. */
  exitCode(): number | null;
  /** Closes its stdin, as our own end would, and lets it go on without us. */
  leave(): void;
}

/** What Node needs to start this same program again, its loader included. */
export function ownNodeArguments(): string[] {
  return [...process.execArgv, ...process.argv.slice(1, 2)];
}

/** Starts this same program again in a session of its own, so that it outlives us and our caller. */
export function startDetachedSelf(args: readonly string[], cwd: string, env: Environment): DetachedSelf {
  const child = spawn(process.execPath, [...ownNodeArguments(), ...args], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  let hasEnded = false;
  for (const event of ['exit', 'error']) {
    child.on(event, () => {
      hasEnded = true;
    });
  }
  return {
    hasEnded: () => hasEnded,
    exitCode: () => child.exitCode,
    leave(): void {
      child.stdin.destroy();
      child.unref();
    },
  };
}

/** Asks a process to stop cleanly. One that has just ended is no error. */
export function askToStop(pid: number): void {
  try {
    process.kill(pid, 'SIGTERM');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
