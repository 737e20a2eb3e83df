import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { hasOnlyZombies } from './liveness.ts';

const POLL_MS = 20;

/** False when nobody is left in the group. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  // To kill(2), 0 is our own group and -1 is every process.
  if (!Number.isInteger(leader) || leader <= 1) return false;
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** Asks the whole group to stop, then sends SIGKILL to whatever outlives the grace. */
export async function endProcessGroup(
  leader: number,
  graceMs = 2000,
  signal: NodeJS.Signals = 'SIGTERM',
): Promise<void> {
  if (!signalGroup(leader, signal)) return;
  for (let waited = 0; waited < graceMs; waited += POLL_MS) {
    await delay(POLL_MS);
    if (!signalGroup(leader, 0)) return;
    if (hasOnlyZombies(leader)) break;
  }
  signalGroup(leader, 'SIGKILL');
}

const running = new Set<number>();

function killRunning(): void {
  for (const leader of running) signalGroup(leader, 'SIGKILL');
}

/** A group of its own does not end with us unless we see to it. Returns the function that forgets it. */
export function endWithUs(leader: number): () => void {
  if (running.size === 0) process.on('exit', killRunning);
  running.add(leader);
  return () => {
    running.delete(leader);
    if (running.size === 0) process.off('exit', killRunning);
  };
}

const WATCHDOG = 'read _ || { kill -TERM -"$1" && sleep 2 && kill -KILL -"$1"; }';

/**
 * Ends the group even if we are killed with no chance to act: a shell waits on a pipe that closes when we
 * die. Returns the function that calls it off.
 */
export function endAfterOurDeath(leader: number): () => void {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'watchdog', String(leader)], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without it, the next start ends the group.
  watchdog.on('error', () => {}).unref();
  watchdog.stdin?.on('error', () => {});
  return () => void watchdog.stdin?.end('\n');
}
