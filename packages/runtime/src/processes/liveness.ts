import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/**
 * Tells a process from a later one with the same pid. Null when none runs under that pid; a zombie does
 * not run.
 */
export function processIdentity(pid: number): string | null {
  try {
    return process.platform === 'linux' ? identityFromProc(pid) : identityFromPs(pid);
  } catch {
    return null;
  }
}

/** True when nothing in a group runs, though it has members: a container may be slow to reap them. */
export function hasOnlyZombies(group: number): boolean {
  if (process.platform !== 'linux') return false;
  return readdirSync('/proc').every((name) => !/^\d+$/.test(name) || !runsInGroup(Number(name), group));
}

function runsInGroup(pid: number, group: number): boolean {
  try {
    const [state, , itsGroup] = statFields(pid);
    return state !== 'Z' && Number(itsGroup) === group;
  } catch {
    return false;
  }
}

/** Those that follow the program's name, which may hold spaces and brackets. */
function statFields(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function identityFromProc(pid: number): string | null {
  const fields = statFields(pid);
  const [state, startTicks] = [fields[0], fields[19]];
  if (state === 'Z') return null;
  return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${startTicks}`;
}

function identityFromPs(pid: number): string | null {
  const line = execFileSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [state = 'Z', ...started] = line.trim().split(/\s+/);
  return state.startsWith('Z') ? null : started.join(' ');
}
